;! grammar = "tree_sitter_typescript:language_typescript"
;! details = "ecmascript typescript"
;! include = ["ecmascript"]
;! dialects = { ".tsx" = "tsx" }

; Declarations

(abstract_class_declaration name: (_) @name body: (_) @body) @define.class
(interface_declaration name: (_) @name body: (_) @body) @define.interface
(type_alias_declaration name: (_) @name) @define.type
(enum_declaration name: (_) @name body: (_) @body) @define.enum
(enum_body [name: (_) @name (enum_assignment name: (_) @name)] @define.constant)
(internal_module name: [(identifier) @name (nested_identifier object: (_) @owner property: (_) @name)] body: (_) @body)
  @define.namespace
(module name: (identifier) @name body: (_) @body) @define.namespace
((function_signature name: (_) @name parameters: (_) @parameters) @define.function (#set! stub))

(method_signature "static"? @variant ["get" "set"] name: (_) @name) @define.property
(abstract_method_signature ["get" "set"] name: (_) @name) @define.property
(method_signature "static"? @variant name: (_) @name parameters: (_) @parameters) @define.method
(abstract_method_signature name: (_) @name parameters: (_) @parameters) @define.method
(public_field_definition "static"? @variant name: (_) @name value: $function) @define.method
(public_field_definition "static"? @variant name: (_) @name) @define.field
(interface_body (property_signature name: (_) @name) @define.field)
(type_alias_declaration value: [
  (object_type (property_signature name: (_) @name) @define.field)
  (intersection_type (object_type (property_signature name: (_) @name) @define.field))
])
(([
  (required_parameter [(accessibility_modifier) "readonly"] pattern: (identifier) @name)
  (optional_parameter [(accessibility_modifier) "readonly"] pattern: (identifier) @name)
]) @define.field (#set! member))
((assignment_expression
  left: (member_expression object: (member_expression object: (_) @owner property: (_) @_prototype) property: (_) @name)
  right: $function) @define.method (#eq? @_prototype "prototype") (#set! outside_functions))
((assignment_expression left: (member_expression object: $path @owner property: (_) @name) right: $function)
  @define.method (#not-match? @owner "^this[.]|[(\\[]") (#set! outside_functions))
((object_type) @scope (#set! distinct))
(ambient_declaration "declare" @prefix)

(extends_clause value: [(identifier) @base (member_expression property: (_) @base)])
$base = [(type_identifier) @base (nested_type_identifier name: (_) @base)]
(implements_clause [$base (generic_type name: $base)])
(extends_type_clause [$base (generic_type name: $base)])

; Parameters

((required_parameter pattern: (this)) @parameter (#set! role none))
((required_parameter pattern: (rest_pattern)) @parameter (#set! role rest))
((required_parameter pattern: (identifier)? @parameter.name value: (_)) @parameter (#set! optional))
((optional_parameter pattern: (identifier)? @parameter.name) @parameter (#set! optional))
(required_parameter pattern: (identifier)? @parameter.name) @parameter

; Calls. With type arguments, the grammar binds `await` and `!` tighter than the call.

(call_expression . function: [
  (non_null_expression $callee)
  (await_expression $callee)
  (unary_expression $callee)
] arguments: (arguments) @arguments)

; Everything else

((import_require_clause (identifier) @alias source: (_) @module) (#set! imported default))
((export_statement "=" @alias (identifier) @target) (#set! alias default))
[(type_identifier) (nested_type_identifier) (type_query)] @type
(template_literal_type) @prose
(template_type) @code
