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

; What may be the title of a test block.
(arguments . [(string) (template_string)] @title [(arrow_function) (function_expression)])

; A test or a suite that never runs.
((call_expression function: [
  (member_expression property: (_) @_skips)
  (call_expression function: (member_expression object: (member_expression property: (_) @_skips)))
]) @skipped (#any-of? @_skips "skip" "todo" "fixme"))
((call_expression arguments: (arguments (object (pair key: (_) @_skips value: [(true) (string)])))) @skipped
  (#eq? @_skips "skip"))

; Code that importing the file does not run.
[(arrow_function) (function_expression) (call_expression function: (import))] @deferred

; What CommonJS exports under its own name.
((assignment_expression left: (member_expression) @_exports right: (object (shorthand_property_identifier) @exported))
  (#eq? @_exports "module.exports"))
((assignment_expression left: (member_expression) @_exports right: (object (pair key: (_) @exported value: (identifier) @_value)))
  (#eq? @_exports "module.exports") (#eq? @exported @_value))

; `name` in `module.exports.name = …`.
((assignment_expression left: (member_expression object: (_) @_exports property: (_) @added_export))
  (#any-of? @_exports "exports" "module.exports"))

; A directive, which names nothing.
(expression_statement . (string) @lone_string .)
