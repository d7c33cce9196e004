(method_declaration name: (_) @name) @scope
(lambda_expression) @scope
(variable_declarator name: (_) @binding (_) @value)
(parameter name: (_) @binding)
