; What JavaScript and TypeScript share. Their own files include this one.
;! constructors = ["constructor"]
;! details = "ecmascript"
;! tests = { marks = "[fx]?it|test|specify", names = "", setup_marks = "" }

$function = [
  (arrow_function [parameters: (_) parameter: (_)] @parameters body: (_) @body)
  (function_expression parameters: (_) @parameters body: (_) @body)
  (generator_function parameters: (_) @parameters body: (_) @body)
]
$callee = [(identifier) @call (member_expression object: (_) @receiver property: (_) @call)]
$target = [(identifier) @target (member_expression property: (_) @target)]
$path = [(identifier) (member_expression)]
$require = (call_expression function: (identifier) @_require arguments: (arguments . (string) @module))

; Test blocks, named by their titles. Playwright's suites, steps and hooks are members of `test`.

$callback = [(arrow_function body: (_) @body) (function_expression body: (_) @body)]

((call_expression
  function: [
    (member_expression property: (property_identifier) @decorator.name)
    (member_expression object: (member_expression property: (property_identifier) @decorator.name))
  ]
  arguments: (arguments . [(string) (template_string)] @name $callback)) @define.function
  (#eq? @decorator.name "describe") (#set! local) (#set! distinct))

((call_expression
  function: [
    (identifier) @decorator.name
    (member_expression object: (identifier) @decorator.name)
    (member_expression object: (member_expression object: (identifier) @decorator.name))
    (call_expression function: (member_expression object: (identifier) @decorator.name))
    (call_expression function: (member_expression object: (member_expression object: (identifier) @decorator.name)))
  ] @_callee
  arguments: (arguments . [(string) (template_string)] @name $callback)) @define.function
  (#any-of? @decorator.name "describe" "context" "suite" "it" "test" "specify" "fdescribe" "xdescribe" "fit" "xit")
  (#not-match? @_callee "^test[.](describe|step|before|after)")
  (#set! local) (#set! distinct))

; One whose title is computed is named by its function.
((call_expression
  function: [
    (identifier) @decorator.name @name
    (member_expression object: (identifier) @decorator.name @name)
    (call_expression function: (member_expression object: (identifier) @decorator.name @name))
  ] @_callee
  arguments: (arguments
    . [(identifier) (member_expression) (subscript_expression) (binary_expression) (call_expression)] $callback))
  @define.function
  (#any-of? @decorator.name "describe" "it" "test")
  (#not-match? @_callee "^test[.](describe|step|before|after)")
  (#set! local) (#set! distinct))

; Declarations

(function_declaration name: (_) @name parameters: (_) @parameters body: (_) @body) @define.function
(generator_function_declaration name: (_) @name parameters: (_) @parameters body: (_) @body) @define.function
(class_declaration name: (_) @name body: (_) @body) @define.class
(variable_declarator name: (identifier) @name value: (class body: (_) @body)) @define.class
(class name: (_) @name body: (_) @body) @define.class
(variable_declarator name: (identifier) @name value: $function) @define.function
(export_statement "default" @name value: [
  (arrow_function [parameters: (_) parameter: (_)] @parameters body: (_) @body)
  (function_expression !name parameters: (_) @parameters body: (_) @body)
]) @define.function
(export_statement "default" @name value: (class !name body: (_) @body)) @define.class

(method_definition "static"? @variant ["get" "set"] name: (_) @name body: (_) @body) @define.property
(method_definition "static"? @variant name: (_) @name parameters: (_) @parameters body: (_) @body) @define.method
(pair key: [(property_identifier) (string)] @name value: $function) @define.method
([
  (function_expression name: (_) @name parameters: (_) @parameters body: (_) @body)
  (generator_function name: (_) @name parameters: (_) @parameters body: (_) @body)
] @define.function
  (#set! local) (#set! distinct))

(lexical_declaration . "const" (variable_declarator . name: (identifier) @name) @define.constant)
(variable_declarator . name: [
  (identifier) @name
  (object_pattern [(shorthand_property_identifier_pattern) @name (pair_pattern value: (identifier) @name)])
  (array_pattern (identifier) @name)
]) @define.variable

([(arrow_function body: (_) @body) (function_expression body: (_) @body) (generator_function body: (_) @body)] @scope
  (#set! function) (#set! distinct))
(program [(for_statement) (for_in_statement) (if_statement) (try_statement) (while_statement) (statement_block)] @scope
  (#set! block))
((class_static_block) @scope (#set! function))
((class body: (_) @body) @scope (#set! type) (#set! distinct))
((object) @scope (#set! distinct))
(pair key: (property_identifier) @owner value: (object)) @scope

(export_statement ["export" "default"] @prefix)
(lexical_declaration . ["const" "let"] @prefix)
(variable_declaration . "var" @prefix)
(decorator) @decorator

((arrow_function parameter: (identifier) @parameter) (#set! bare))

; Calls

(call_expression . function: [(identifier) (super)] @call arguments: (arguments) @arguments)
(call_expression . function: (member_expression . object: (_) @receiver property: (_) @call) arguments: (arguments) @arguments)
((call_expression . function: $callee
  arguments: (template_string)) (#set! open))
(call_expression . function: (parenthesized_expression [
  (identifier) @call
  (member_expression object: (_) @receiver property: (_) @call)
  (sequence_expression (member_expression object: (_) @receiver property: (_) @call) .)
]) arguments: (arguments) @arguments)
((new_expression constructor: $callee
  arguments: (arguments)? @arguments) (#set! form new))
((decorator $callee)
  (#set! form decorator) (#set! open))
(spread_element) @spread

; Imports and aliases

[(import_statement) (export_statement source: (_)) (export_clause)] @import
(import_statement (import_clause (named_imports (import_specifier name: (_) @imported alias: (_)? @alias))) source: (_) @module)
((import_statement (import_clause (identifier) @alias) source: (_) @module) (#set! imported default))
(import_statement source: (_) @module)
(export_statement (export_clause (export_specifier name: (_) @imported)) source: (_) @module)
((export_statement "*" source: (_) @module) (#set! imported "*"))
(export_statement (namespace_export) source: (_) @module)
(export_specifier name: (_) @target alias: (_) @alias)
(export_statement "default" @alias [
  value: $target
  declaration: (_ name: (_) @target)
])
((export_statement "default" @alias value: (call_expression function: (_) @_wrapper arguments: (arguments . (identifier) @target)))
  (#any-of? @_wrapper "memo" "React.memo" "forwardRef" "React.forwardRef" "observer"))
(call_expression . function: (import) arguments: (arguments . (string) @module))

((variable_declarator name: (object_pattern [
    (shorthand_property_identifier_pattern) @imported
    (pair_pattern key: (_) @imported value: (identifier) @alias)
  ])
  value: $require) @import
  (#eq? @_require "require"))
((variable_declarator name: (identifier) @alias
  value: $require) @import
  (#eq? @_require "require") (#set! imported default))
((variable_declarator name: (identifier) @alias
  value: (member_expression
    object: $require
    property: (_) @imported)) @import
  (#eq? @_require "require"))
((call_expression . function: (identifier) @_require . arguments: (arguments . (string) @module)) (#eq? @_require "require"))
((variable_declarator name: (identifier) @alias value: $target)
  (#set! outside_functions))
((variable_declarator name: (object_pattern (pair_pattern key: (property_identifier) @target value: (identifier) @alias)))
  (#set! outside_functions))

; Everything else

(comment) @comment
[(string) (template_string) (regex) (hash_bang_line)] @prose
(template_substitution) @code

(assignment_expression . left: [(identifier) @write (member_expression property: (_) @write)]) @given
(augmented_assignment_expression . left: [(identifier) @write (member_expression property: (_) @write)])
(update_expression argument: [(identifier) @write (member_expression property: (_) @write)])
(for_in_statement left: (identifier) @assigned right: (_) @given)
