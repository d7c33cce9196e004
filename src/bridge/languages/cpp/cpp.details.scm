$argument = (type_descriptor type: [(type_identifier) @built (qualified_identifier name: (type_identifier) @built)] !declarator)
$maker = (template_function name: (identifier) @_makes arguments: (template_argument_list . $argument))
((call_expression function: [$maker (qualified_identifier name: $maker)]) @building
  (#any-of? @_makes "make_unique" "make_shared" "make_optional" "allocate_shared"))

; A variable, a field or a parameter that holds elements of one type.
$holding = (template_type arguments: (template_argument_list
  . (type_descriptor type: [(type_identifier) @element (qualified_identifier name: (type_identifier) @element)] !declarator) .))
$name = [(identifier) @container_name (field_identifier) @container_name]
(_ type: [$holding (qualified_identifier name: $holding)]
  declarator: [$name (init_declarator declarator: $name) (reference_declarator $name) (pointer_declarator declarator: $name)])
  @container
