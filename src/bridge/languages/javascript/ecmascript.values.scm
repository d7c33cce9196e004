; What JavaScript and TypeScript share. Their own files include this one.
;! names = ["identifier", "this", "super", "shorthand_property_identifier", "shorthand_property_identifier_pattern", "type_identifier"]
;! nothing = ["null", "undefined"]
;! numbers = ["number"]
;! literals = ["true", "false", "regex", "unary_expression", "update_expression"]
;! text_pieces = ["string_fragment", "escape_sequence"]
;! inserts = { push = "last", unshift = "last", add = "last", set = "keyed" }

; Scopes

([(function_declaration name: (_) @name parameters: (_) @parameters body: (_) @body)
  (generator_function_declaration name: (_) @name parameters: (_) @parameters body: (_) @body)] @function)
([(function_expression name: (_)? @name parameters: (_) @parameters body: (_) @body)
  (generator_function name: (_)? @name parameters: (_) @parameters body: (_) @body)] @function (#set! unbound))
((method_definition name: (_) @name @key parameters: (_) @parameters body: (_) @body) @function @slot @value (#set! unbound))
((arrow_function [parameters: (_) parameter: (_)] @parameters body: (statement_block) @body) @function (#set! arrow))
((arrow_function [parameters: (_) parameter: (_)] @parameters body: (expression) @body @returned) @function (#set! arrow))
(class_declaration name: (_) @name body: (_) @body) @class
((class name: (_)? @name body: (_) @body) @class (#set! unbound))

(rest_pattern (_) @target) @rest

; Statements

((for_in_statement left: (_) @target right: (_) @value) @assignment (#set! how element) (#set! declares))
((catch_clause parameter: (_) @target body: (_) @value) @assignment (#set! declares))
((assignment_expression left: (member_expression) @_exports right: (_) @value) @export
  (#eq? @_exports "module.exports") (#set! name default))
((assignment_expression left: (member_expression object: (_) @_exports property: (_) @name) right: (_) @value) @export
  (#any-of? @_exports "exports" "module.exports"))
(assignment_expression left: (_) @target right: (_) @value) @assignment @same
((augmented_assignment_expression left: (_) @target right: (_) @value) @assignment (#set! augments))
[(for_statement) (for_in_statement) (while_statement) (do_statement)] @loop
(return_statement (_) @returned)
((yield_expression "*" (_) @yielded) (#set! how element))
(yield_expression . "yield" . (_) @yielded)
(array_pattern) @list_pattern
(object_pattern) @object_pattern
(pair_pattern key: (_) @key value: (_) @value) @slot
(object_assignment_pattern left: (_) @target right: (_) @default) @parameter
(assignment_pattern left: (_) @target right: (_) @default) @parameter

((import_statement (import_clause (identifier) @target) source: (_) @module) @import (#set! name default))
((import_statement (import_clause (namespace_import (_) @target)) source: (_) @module) @import)
((import_statement (import_clause (named_imports [
  (import_specifier name: (_) @name alias: (_) @target) (import_specifier name: (_) @name @target !alias)])) source: (_) @module) @import)
((export_statement (export_clause [
  (export_specifier name: (_) @name alias: (_) @target) (export_specifier name: (_) @name @target !alias)]) source: (_) @module) @import
  (#set! exported))
((export_statement (namespace_export (_) @target) source: (_) @module) @import (#set! exported))
(export_statement (export_clause (export_specifier name: (_) @value alias: (_) @name)) !source) @export
((export_statement "default" [value: (_) declaration: (_)] @value) @export (#set! name default))

; Expressions

(call_expression function: (import) arguments: (arguments . (string) @module)) @required
((call_expression function: (identifier) @_require arguments: (arguments . (string) @module)) @required (#eq? @_require "require"))
(member_expression object: (_) @value property: (_) @name) @member
(call_expression function: (_) @value arguments: (_) @arguments) @call
(new_expression constructor: (_) @value arguments: (_)? @arguments) @call
(subscript_expression object: (_) @value index: (_) @key) @item
[(parenthesized_expression . (_) @value) (await_expression (_) @value) (sequence_expression (_) @value .)
 (template_substitution (_) @value) (computed_property_name (_) @value)] @same
(ternary_expression consequence: (_) @operand alternative: (_) @operand) @either
(binary_expression left: (_) @operand operator: ["||" "&&" "??"] right: (_) @operand) @either
(binary_expression left: (_) @operand operator: _ @operator right: (_) @operand) @operation
[(string) (template_string)] @text
(array) @display
((object) @display (#set! mapping))
((pair key: (computed_property_name) @key value: (_) @value) @slot (#set! computed))
(pair key: (_) @key value: (_) @value) @slot
((object (spread_element (_) @value) @slot) (#set! spread keys))
((spread_element (_) @value) @slot (#set! spread items))
