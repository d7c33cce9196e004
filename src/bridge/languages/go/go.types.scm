; Expressions and types

[(interpreted_string_literal) (raw_string_literal)] @text
[(identifier) (type_identifier) (field_identifier)] @name
(selector_expression operand: (_) @of field: (_) @word) @name
(qualified_type name: (_) @word) @name
(generic_type type: [(type_identifier) @word (qualified_type name: (_) @word)] type_arguments: (_) @parts) @name
(call_expression
  function: [(identifier) @word (selector_expression operand: (_) @of field: (_) @word)] arguments: (_) @parts) @call
(composite_literal type: (_) @of body: (_) @parts) @made
[(type_assertion_expression type: (_) @of) (type_conversion_expression type: (_) @of)] @made
((call_expression function: (identifier) @_builtin arguments: (argument_list . (_) @of)) @same
  (#any-of? @_builtin "make" "new" "append"))
(keyed_element) @pair @parts
(binary_expression operator: "+") @joined @parts
(index_expression operand: (_) @of index: (_) @part) @item
[(slice_type element: (_) @part) (array_type element: (_) @part) (channel_type value: (_) @part)] @list
(map_type key: (_) @part value: (_) @part) @map
(struct_type) @record
(struct_type (field_declaration_list (field_declaration name: (_) @part))) @record
(struct_type (field_declaration_list (field_declaration !name type: (_) @of))) @record
[
  (literal_element (_) @of)
  (parenthesized_expression (_) @of)
  (unary_expression operator: ["&" "*"] operand: (_) @of)
  (slice_expression operand: (_) @of)
  (variadic_argument (_) @of)
  (pointer_type (_) @of)
  (type_elem . (_) @of .)
  (parameter_list . (parameter_declaration type: (_) @of))
] @same

; Declarations

[
  (field_declaration name: (_) @declared type: (_) @type)
  (parameter_declaration name: (_) @declared type: (_) @type)
  (var_spec name: (_) @declared type: (_) @type)
  (type_spec name: (_) @declared type: (_) @type)
  (type_alias name: (_) @declared type: (_) @type)
  (function_declaration name: (_) @declared result: (_) @type)
  (method_declaration name: (_) @declared result: (_) @type)
  (method_elem name: (_) @declared result: (_) @type)
]
(var_spec . name: (_) @declared value: (expression_list . (_) @value))
(const_spec . name: (_) @declared value: (expression_list . (_) @value))
(short_var_declaration left: (expression_list . (_) @declared) right: (expression_list . (_) @value))
(range_clause left: (expression_list . (_) . (_) @declared) right: (_) @each)

(assignment_statement left: (expression_list . (_) @stored) right: (expression_list . (_) @value))
