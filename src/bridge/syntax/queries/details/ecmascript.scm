; `toggle` in `return { toggle }`.
(shorthand_property_identifier) @shorthand

; A name that is exported again as it is: `export { default } from "./button"`.
(export_statement (export_clause (export_specifier name: (_) @passed_on !alias)) source: (_))

; `scan` in `const { scan } = module`, and how far such a variable can be seen.
(shorthand_property_identifier_pattern) @unpacked
[
  (statement_block) (arrow_function) (function_expression) (function_declaration) (method_definition)
  (for_in_statement) (catch_clause)
] @variable_scope

; A key, which names no variable.
(pair_pattern key: (property_identifier) @label)
(pair key: (property_identifier) @label)
