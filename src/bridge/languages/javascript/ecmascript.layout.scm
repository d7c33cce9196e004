; What a refactoring must know of a file. docs/adding-a-language.md describes the captures.
(program (_) @statement)
(program [(throw_statement) (for_statement) (for_in_statement) (while_statement) (import_statement . source: (_))
  (expression_statement [(call_expression) (await_expression)])] @acts)
((program (expression_statement (assignment_expression left: (_) @_global)) @acts) (#match? @_global "^(process|global|globalThis|window)\\b"))
(statement_block (_) @inner_statement)
[(comment) (hash_bang_line)] @comment
[(import_statement) (export_statement source: (_))] @import
$loading = (call_expression function: [(identifier) (import)] @_load arguments: (arguments . (string) .))
(([(lexical_declaration . (variable_declarator value: [$loading (await_expression $loading) (member_expression object: $loading)]) .)
   (variable_declaration . (variable_declarator value: [$loading (member_expression object: $loading)]) .)] @import)
  (#any-of? @_load "require" "import"))
(program . (comment)* . (expression_statement . (string) .) @docstring)
(export_statement (export_clause) @export_list !source)
((assignment_expression left: (_) @_exports right: (object) @export_list) (#eq? @_exports "module.exports"))
((assignment_expression left: (_) @_exports right: (_) @sole_export) (#eq? @_exports "module.exports") (#not-match? @sole_export "^\\{"))
[(export_clause (_) @element) (object (_) @element)]

((program (_) @open_ended . (comment)* . (_) . (comment)* . (expression_statement) @_next)
  (#not-match? @open_ended ";$") (#match? @_next "^[\\[(`]"))
(this) @receiver

; Every string that names a module or a file beside this one
[(import_statement source: (_) @module) (export_statement source: (_) @module)]
((call_expression function: (_) @_load arguments: (arguments . [(string) (template_string)] @module))
  (#match? @_load "^(import|require|require\\.resolve|import\\.meta\\.resolve|(jest|vi)\\.(\\w*[mM]ock\\w*|\\w+Actual))$"))
((new_expression constructor: (_) @_url arguments: (arguments . (string) @module . (_) @_base)) (#eq? @_url "URL") (#eq? @_base "import.meta.url"))

; Names
[(identifier) (shorthand_property_identifier) (shorthand_property_identifier_pattern)] @name
[(shorthand_property_identifier) (shorthand_property_identifier_pattern)] @shorthand
(export_specifier alias: (_) @label)
[(function_declaration) (generator_function_declaration) (function_expression) (generator_function) (arrow_function)
 (method_definition) (class_declaration) (class) (statement_block) (for_statement) (for_in_statement) (catch_clause) (switch_body)] @scope
[(function_declaration body: (_) @later) (generator_function_declaration body: (_) @later) (function_expression body: (_) @later)
 (generator_function body: (_) @later) (arrow_function body: (_) @later) (method_definition body: (_) @later) (formal_parameters) @later]
[(function_declaration name: (_) @outer @binding @hoisted) (generator_function_declaration name: (_) @outer @binding @hoisted)]
(class_declaration name: (_) @outer @binding)
[(function_expression name: (_) @binding) (variable_declarator name: (identifier) @binding) (catch_clause parameter: (identifier) @binding)]
[(array_pattern (identifier) @binding) (rest_pattern (identifier) @binding) (pair_pattern value: (identifier) @binding)]
[(shorthand_property_identifier_pattern) @binding (assignment_pattern left: (identifier) @binding)]
(for_in_statement kind: _ left: (identifier) @binding)
(arrow_function parameter: (_) @binding @bare_parameter)

; Parameters and arguments
(formal_parameters) @parameters
(formal_parameters (_) @parameter)
(arguments) @arguments
(arguments (_) @argument)
(arguments (spread_element) @spread)
[(call_expression) (new_expression) (await_expression) (yield_expression) (assignment_expression) (augmented_assignment_expression)
 (update_expression)] @effect
