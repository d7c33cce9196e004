; Expressions and types

(string_literal) @text
[(identifier) (type_identifier)] @name
(field_access object: (_) @of field: (_) @word) @name
(scoped_type_identifier (type_identifier) @word .) @name
(generic_type [(type_identifier) @word (scoped_type_identifier (type_identifier) @word .)] (type_arguments) @parts) @name
(method_invocation object: (_)? @of name: (_) @word arguments: (_) @parts) @call
(annotation name: [(identifier) @word (scoped_identifier name: (_) @word)] arguments: (_) @parts) @call
(marker_annotation name: [(identifier) @word (scoped_identifier name: (_) @word)]) @call
(object_creation_expression type: (_) @of arguments: (_) @parts) @made
(cast_expression type: (_) @of) @made
(element_value_pair) @pair @parts
(ternary_expression consequence: (_) @part alternative: (_) @part) @either
(binary_expression operator: "+") @joined @parts
(array_access array: (_) @of index: (_) @part) @item
(array_type element: (_) @part) @list
[(parenthesized_expression (_) @of) (wildcard "extends" (_) @of) (annotated_type (_) @of .)] @same

; Declarations

[
  (field_declaration type: (_) @type declarator: (variable_declarator name: (_) @declared))
  (constant_declaration type: (_) @type declarator: (variable_declarator name: (_) @declared))
  (local_variable_declaration type: (_) @type declarator: (variable_declarator name: (_) @declared))
  (formal_parameter type: (_) @type name: (_) @declared)
  (method_declaration type: (_) @type name: (_) @declared)
]
(variable_declarator name: (_) @declared value: (_) @value)
(enhanced_for_statement type: (_) @type name: (_) @declared value: (_) @each)
(method_declaration name: (_) @declared parameters: (formal_parameters (formal_parameter name: (_) @parameter)))
$marked = (modifiers [(annotation) (marker_annotation)] @mark)
[(formal_parameter $marked name: (_) @declared) (method_declaration $marked name: (_) @declared)]
(interface_declaration name: (_) @declared (extends_interfaces (type_list (_) @base)))
(class_declaration name: (_) @declared superclass: (superclass (_) @base))

(return_statement (_) @returned)
(lambda_expression) @closure
