[(function_declaration name: (_) @name) (method_declaration name: (_) @name)] @scope
(func_literal) @scope
(short_var_declaration left: (expression_list . (_) @binding) right: (expression_list . (_) @value))
(assignment_statement left: (expression_list . (_) @binding) right: (expression_list . (_) @value))
[(var_spec . name: (_) @binding value: (expression_list . (_) @value)) (const_spec . name: (_) @binding value: (expression_list . (_) @value))]
(_ parameters: (parameter_list (parameter_declaration name: (_) @binding)))
