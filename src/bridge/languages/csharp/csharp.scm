;! grammar = "tree_sitter_c_sharp"
;! tests = { names = "" }
;!
;! # The grammar skips every branch of an `#if` but the first. After a whole statement or member, the next can be read too.
;! hide = ['(?:[;}][ \t]*(?://.*)?|#[ \t]*if.*)\s*^[ \t]*(#[ \t]*el(?:se|if).*)']
;! [wrappers]
;! qualified_name = "name"
;! alias_qualified_name = "name"
;! member_access_expression = "name"
;! member_binding_expression = "name"
;! conditional_access_expression = "-1"
;! generic_name = "0"
;! primary_constructor_base_type = "type"

; Declarations. Namespaces are left out of qualified names.

[(class_declaration name: (_) @name body: (_)? @body) (record_declaration name: (_) @name body: (_)? @body)] @define.class
(interface_declaration name: (_) @name body: (_)? @body) @define.interface
(struct_declaration name: (_) @name body: (_)? @body) @define.struct
(enum_declaration name: (_) @name body: (_) @body) @define.enum
(delegate_declaration name: (_) @name) @define.type
((method_declaration name: (_) @name parameters: (_) @parameters body: (_)? @body) @define.method (#set! distinct))
((constructor_declaration name: (_) @name parameters: (_) @parameters body: (_)? @body) @define.constructor (#set! distinct))
(local_function_statement name: (_) @name parameters: (_) @parameters body: (_)? @body) @define.function
(property_declaration name: (_) @name . (_)? @body) @define.property
(enum_member_declaration name: (_) @name) @define.constant
(field_declaration (modifier "const") (variable_declaration (variable_declarator name: (_) @name))) @define.constant
(field_declaration (variable_declaration (variable_declarator name: (_) @name))) @define.field
(event_field_declaration (variable_declaration (variable_declarator name: (_) @name))) @define.field
(record_declaration (parameter_list (parameter name: (_) @name) @define.field))

(base_list [(identifier) (qualified_name) (generic_name) (primary_constructor_base_type)] @base)
(attribute) @decorator
(attribute_list) @decorators

; Parameters

((parameter (modifier) @_modifier name: (_) @parameter.name) @parameter (#eq? @_modifier "this") (#set! role receiver))
((parameter name: (_) @parameter.name "=") @parameter (#set! optional))
(parameter name: (_) @parameter.name) @parameter
((parameter_list "params" @parameter) (#set! role rest))

; Calls

(invocation_expression function: (_) @call arguments: (_) @arguments)
((object_creation_expression type: (_) @call arguments: (_)? @arguments) (#set! form new))
((primary_constructor_base_type type: (_) @call (argument_list) @arguments) (#set! form new))
(constructor_initializer ["base" "this"] @call (argument_list) @arguments)
((attribute name: (_) @call) (#set! form decorator) (#set! open))
(argument name: (_) @keyword)

; Everything else

(using_directive) @import
(using_directive !name [(identifier) (qualified_name)] @module)
(using_directive name: (_) @alias (qualified_name qualifier: (_) @module name: (identifier) @imported))

[(comment) (documentation_comment)] @comment
[(string_literal) (verbatim_string_literal) (raw_string_literal) (character_literal) (interpolated_string_expression)] @prose
(interpolation) @code
[
  (variable_declaration type: (_) @type)
  (parameter type: (_) @type)
  (property_declaration type: (_) @type)
  (method_declaration returns: (_) @type)
  (type_argument_list) @type
]
(assignment_expression left: [(identifier) (member_access_expression)] @write) @given
(local_declaration_statement (variable_declaration (variable_declarator name: (_) @assigned) @given))
