; A function's address that is put in a field or a variable.
$function = [(identifier) @stored (pointer_expression argument: (identifier) @stored) (field_expression field: (_) @stored)]
$address = [$function (cast_expression value: $function)]
(initializer_pair designator: (field_designator (field_identifier) @slot) . value: $address) @store
(assignment_expression left: [(identifier) @slot (field_expression field: (field_identifier) @slot)] right: $address) @store
(init_declarator
  declarator: [
    (identifier) @slot
    (function_declarator declarator: (parenthesized_declarator (pointer_declarator declarator: (identifier) @slot)))
  ]
  value: $address) @store

; A struct, or an array of them, whose fields are given in order.
$record = [(type_identifier) @listed_type (struct_specifier name: (type_identifier) @listed_type)]
(declaration type: $record declarator: [
  (init_declarator declarator: (identifier) value: (initializer_list) @listing)
  (init_declarator declarator: (array_declarator) value: (initializer_list (initializer_list) @listing))
]) @initialised
((initializer_list (_) @listed) (#not-match? @listed "^/[/*]"))
