;! grammar = "tree_sitter_bash"
;! upper_case_constants = true

(function_definition name: (_) @name body: (_) @body) @define.function
((variable_assignment name: (variable_name) @name) @define.variable (#set! assigns))
(declaration_command ["export" "readonly" "declare"] @prefix)

((command name: (command_name (word) @call)) (#set! open))
((command name: (command_name) @_source . argument: (_) @module) @import (#any-of? @_source "source" "."))

(comment) @comment
[(string) (raw_string) (ansi_c_string) (heredoc_body)] @prose
[(command_substitution) (simple_expansion) (expansion) (arithmetic_expansion)] @code
