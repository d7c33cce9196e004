; `toggle` in `return { toggle }`.
(shorthand_property_identifier) @shorthand

; A name that is exported again as it is: `export { default } from "./button"`.
(export_statement (export_clause (export_specifier name: (_) @passed_on !alias)) source: (_))
