(function_item name: (_) @name) @scope
(closure_expression) @scope
(let_declaration pattern: (identifier) @binding value: (_) @value)
(assignment_expression left: (identifier) @binding right: (_) @value)
(const_item name: (_) @binding value: (_) @value)
(parameter pattern: (identifier) @binding)
