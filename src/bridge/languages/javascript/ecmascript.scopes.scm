[(function_declaration name: (_) @name) (method_definition name: (_) @name)] @scope
(variable_declarator name: (identifier) @name value: [(arrow_function) (function_expression)] @scope)
[(arrow_function) (function_expression)] @scope
(variable_declarator name: (identifier) @binding value: (_) @value)
(assignment_expression left: [(identifier) (member_expression object: (this))] @binding right: (_) @value)
(formal_parameters [(_ . (identifier) @binding) (_ !left !pattern) @binding])
(arrow_function parameter: (identifier) @binding)
(for_in_statement left: (identifier) @looped)
; What is taken apart may be a row of a table too.
[(array_pattern (identifier) @looped) (formal_parameters (_ (shorthand_property_identifier_pattern) @looped))]
(for_in_statement left: (object_pattern (shorthand_property_identifier_pattern) @looped))
