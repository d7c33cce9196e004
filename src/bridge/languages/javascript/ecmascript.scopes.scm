[(function_declaration name: (_) @name) (method_definition name: (_) @name)] @scope
(variable_declarator name: (identifier) @name value: [(arrow_function) (function_expression)] @scope)
[(arrow_function) (function_expression)] @scope
(variable_declarator name: (identifier) @binding value: (_) @value)
(assignment_expression left: [(identifier) (member_expression object: (this))] @binding right: (_) @value)
(formal_parameters [(_ . (identifier) @binding) (_ !left !pattern) @binding])
(arrow_function parameter: (identifier) @binding)
