; What a refactoring must know of a file. docs/adding-a-language.md describes the captures.
(source_file (_) @statement)
(comment) @comment
(import_declaration) @import
(package_clause) @docstring
(import_spec path: (_) @module)
[(const_declaration (const_spec) @counted . (comment)* . (const_spec !value)) (field_declaration tag: (_)) @counted]
((const_declaration (const_spec) @counted . (comment)* . (const_spec value: (_) @_value)) (#match? @_value "\\biota\\b"))
[(identifier) (type_identifier) (package_identifier)] @name
[(package_clause (_) @label) (qualified_type name: (_) @label) (keyed_element . (literal_element (identifier) @label))]
[(function_declaration) (method_declaration) (func_literal) (method_elem) (function_type)] @scope
[(function_declaration body: (_) @later) (method_declaration body: (_) @later) (func_literal body: (_) @later)]
(function_declaration name: (_) @outer @binding)
[(parameter_declaration name: (_) @binding) (variadic_parameter_declaration name: (_) @binding) (type_spec name: (_) @binding)]
[(var_spec name: (_) @binding) (const_spec name: (_) @binding) (type_alias name: (_) @binding)]
[(parameter_declaration type: (_) @outer) (variadic_parameter_declaration type: (_) @outer) (_ result: [(qualified_type) (pointer_type)] @outer)]

(parameter_list) @parameters
(parameter_list (_) @parameter)
(argument_list) @arguments
(argument_list (_) @argument)
(argument_list (variadic_argument) @spread)
[(call_expression) (unary_expression operator: "<-")] @effect
