; What a refactoring must know of a file. docs/adding-a-language.md describes the captures.
(program (_) @statement)
[(line_comment) (block_comment)] @comment
(import_declaration) @import
(package_declaration) @docstring
[(identifier) (type_identifier)] @name
[(field_access field: (_) @label) (method_invocation name: (_) @label) (method_declaration name: (_) @label)]
[(element_value_pair key: (_) @label) (method_reference (_) . (identifier) @label)]
[(method_declaration) (constructor_declaration)] @scope
[(method_declaration body: (_) @later) (constructor_declaration body: (_) @later) (lambda_expression body: (_) @later)]
[(formal_parameter name: (_) @binding) (spread_parameter (variable_declarator name: (_) @binding))]

(formal_parameters) @parameters
(formal_parameters (_) @parameter)
(argument_list) @arguments
(argument_list (_) @argument)
[(method_invocation) (object_creation_expression) (assignment_expression) (update_expression)] @effect
