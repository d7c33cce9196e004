;! grammar = "tree_sitter_lua"
;! [wrappers]
;! dot_index_expression = "field"
;! method_index_expression = "method"

$function = (function_definition parameters: (_) @parameters body: (_)? @body)
$assignment = (assignment_statement (variable_list . name: (_) @name .) (expression_list . value: $function .))

; Declarations

((function_declaration "local" name: (_) @name parameters: (_) @parameters body: (_)? @body) @define.function (#set! local))
(function_declaration name: (_) @name parameters: (_) @parameters body: (_)? @body) @define.function
((variable_declaration $assignment) @define.function (#set! local))
(assignment_statement (variable_list . name: [(identifier) (dot_index_expression)] @name .)
  (expression_list . value: $function .)) @define.function
(field name: (identifier) @name value: $function) @define.method
(chunk (variable_declaration (assignment_statement (variable_list name: (identifier) @name))) @define.variable)
(chunk (assignment_statement (variable_list name: (identifier) @name)) @define.variable (#set! assigns))
((function_definition body: (_) @body) @scope (#set! function) (#set! distinct))
((table_constructor) @scope (#set! distinct))

; Parameters and calls

((parameters (identifier) @parameter) (#set! bare))
((parameters (vararg_expression) @parameter) (#set! role rest))
(function_call name: (_) @call arguments: (_) @arguments)
(vararg_expression) @spread

; Everything else

((variable_declaration (assignment_statement (expression_list . (function_call name: (identifier) @_require) .))) @import
  (#eq? @_require "require"))
((function_call name: (identifier) @_require arguments: (arguments (string) @module)) (#eq? @_require "require"))
(comment) @comment
(string) @prose
(variable_list name: [(identifier) (dot_index_expression)] @write)
