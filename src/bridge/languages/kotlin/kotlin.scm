;! grammar = "tree_sitter_kotlin"
;! details = "kotlin"
;! tests = { marks = '\w*Test|TestFactory|TestTemplate|Property|Theory' }
;!
;! # The grammar loses a whole class if one inside it has its primary constructor on the next line.
;! pull_up = '(?m)^[ \t]+[a-z ]*class \w+(?:<.*>)?(\n[ \t]+(?:\w+ )?constructor\()'
;!
;! # Nor does it know the dollar signs before a string that say how many of them start an interpolation.
;! hide = ['(\$\$+)"']
;! [wrappers]
;! navigation_expression = "-1"
;!
;! # The grammar reads `!f(x)` as a call of the whole expression.
;! unary_expression = "-1"

$last = [(user_type (identifier) @base .) (user_type (identifier) @base . (type_arguments))]
$body = [(class_body) (enum_class_body)]

; Declarations

(class_declaration "interface" name: (_) @name $body? @body) @define.interface
(class_declaration name: (_) @name (enum_class_body) @body) @define.enum
[(class_declaration name: (_) @name $body? @body) (object_declaration name: (_) @name $body? @body)] @define.class
(type_alias type: (identifier) @name) @define.type
((function_declaration name: (_) @name (function_value_parameters) @parameters (function_body)? @body) @define.function
  (#set! distinct))
((secondary_constructor "constructor" @name (function_value_parameters) @parameters (block)? @body) @define.constructor
  (#set! distinct))
(enum_entry (identifier) @name) @define.constant
(class_parameter ["val" "var"] (identifier) @name) @define.field
(property_declaration (modifiers (property_modifier)) (variable_declaration . (identifier) @name)) @define.constant
(property_declaration (variable_declaration . (identifier) @name)) @define.variable

([(lambda_literal) (anonymous_function) (anonymous_initializer) (getter) (setter)] @scope (#set! function))
((companion_object) @scope (#set! type) (#set! distinct))
((object_literal) @scope (#set! type) (#set! distinct))
(delegation_specifier [$last (constructor_invocation $last) (explicit_delegation $last)])
(annotation) @decorator

; Parameters

((function_value_parameters (parameter_modifiers) @_modifiers . (parameter) @parameter)
  (#eq? @_modifiers "vararg") (#set! role rest))
((function_value_parameters (parameter . (identifier) @parameter.name) @parameter . "=") (#set! optional))
(parameter . (identifier) @parameter.name) @parameter

; Calls. A lambda after the parentheses is one more argument.

((call_expression . (call_expression . (_) @call (value_arguments) @arguments) . (annotated_lambda)) (#set! open))
((call_expression . (_) @call (annotated_lambda)) (#set! open))
(call_expression . (_) @call (value_arguments) @arguments)
((infix_expression . (_) @receiver . (identifier) @call . (_) .) (#set! extra 1))
(constructor_delegation_call ["this" "super"] @call (value_arguments) @arguments)
((annotation [(user_type (identifier) @call .) (constructor_invocation (user_type (identifier) @call .))])
  (#set! form decorator) (#set! open))
((constructor_invocation [(user_type (identifier) @call .) (user_type (identifier) @call . (type_arguments))]
  (value_arguments) @arguments) (#set! form new))
(value_argument . (identifier) @keyword . "=")
(spread_expression) @spread

; Everything else

[(import) (package_header)] @import
((import (qualified_identifier) @module "*") (#set! imported "*"))
(import (qualified_identifier (identifier) @imported .) @module . (identifier) @alias)
(import (qualified_identifier) @module)

[(line_comment) (block_comment)] @comment
[(string_literal) (multiline_string_literal) (character_literal)] @prose
(interpolation) @code
(user_type) @type
(assignment left: [(identifier) (navigation_expression)] @write) @given
