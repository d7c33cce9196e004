;! grammar = "tree_sitter_go"
;! details = "go"
; The grammar does not know the type parameters that a method may have since Go 1.27.
;! hide = ['^func *\([^()\n]*\) *\w+(\[(?:[^\[\]]|\[[^\[\]]*\])*\])\(']

; Declarations

((function_declaration name: (_) @name parameters: (_) @parameters body: (_) @body) @define.function
  (#any-of? @name "init" "_") (#set! distinct) (#set! local))
(function_declaration name: (_) @name parameters: (_) @parameters body: (_)? @body) @define.function
(method_declaration
  receiver: (parameter_list (parameter_declaration type: (_) @owner))
  name: (_) @name parameters: (_) @parameters body: (_)? @body) @define.method
(method_elem name: (_) @name parameters: (_) @parameters) @define.method
(var_spec . name: (_) @name . value: (expression_list . (func_literal parameters: (_) @parameters body: (_) @body) .))
  @define.function
((short_var_declaration left: (expression_list . (identifier) @name .)
  right: (expression_list . (func_literal parameters: (_) @parameters body: (_) @body) .)) @define.function
  (#set! distinct))

(type_spec name: (_) @name type: (struct_type (field_declaration_list) @body)) @define.struct
(type_spec name: (_) @name type: (interface_type "{" @body)) @define.interface
[(type_spec name: (_) @name) (type_alias name: (_) @name)] @define.type
((field_declaration name: (_) @name) @define.field (#not-eq? @name "_"))
((const_spec name: (identifier) @name) @define.constant (#not-eq? @name "_"))
((var_spec name: (identifier) @name) @define.variable (#not-eq? @name "_"))
((func_literal body: (_) @body) @scope (#set! function) (#set! distinct))
[(type_declaration "type" @prefix) (const_declaration "const" @prefix) (var_declaration "var" @prefix)]

$base = [(type_identifier) @base (qualified_type name: (_) @base)]
(type_spec type: (struct_type (field_declaration_list (field_declaration !name type: [$base (generic_type type: $base)]))))
(type_spec type: (interface_type (type_elem . [$base (generic_type type: $base)] .)))

; Parameters

(parameter_declaration name: (identifier) @parameter.name) @parameter
(parameter_declaration !name) @parameter
((variadic_parameter_declaration) @parameter (#set! role rest))

; Calls. One type argument reads as an index, or the whole as a conversion.

(call_expression . function: [
  (identifier) @call
  (selector_expression operand: (_) @receiver field: (_) @call)
  (index_expression operand: [(identifier) @call (selector_expression operand: (_) @receiver field: (_) @call)])
] arguments: (_) @arguments)
((type_conversion_expression
  type: (generic_type type: [(type_identifier) @call (qualified_type package: (_) @receiver name: (_) @call)]))
  (#set! extra 1))
((composite_literal type: [
  (type_identifier) @call
  (qualified_type package: (_) @receiver name: (_) @call)
  (generic_type type: [(type_identifier) @call (qualified_type package: (_) @receiver name: (_) @call)])
]) (#set! form new) (#set! open))
(variadic_argument) @spread
; A call that is the only argument may return several values.
(argument_list . (call_expression) @spread .)

; Everything else

(import_declaration) @import
((import_spec name: (dot) path: (_) @module) (#set! imported "*"))
(import_spec path: (_) @module)

(comment) @comment
[(interpreted_string_literal) (raw_string_literal) (rune_literal)] @prose
[(type_identifier) (qualified_type)] @type

(assignment_statement left: (expression_list [(identifier) @write (selector_expression field: (_) @write)])) @given
(short_var_declaration left: (expression_list (identifier) @write)) @given
(inc_statement [(identifier) @write (selector_expression field: (_) @write)])
(dec_statement [(identifier) @write (selector_expression field: (_) @write)])
(composite_literal type: [(type_identifier) (qualified_type) (generic_type)]
  body: (literal_value (keyed_element key: (literal_element (identifier) @write))))
