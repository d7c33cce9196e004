;! grammar = "tree_sitter_swift"
;! [wrappers]
;! navigation_expression = "suffix"
;! navigation_suffix = "suffix"
;! prefix_expression = "-1"
;! directly_assignable_expression = "0"
;!
;! # The grammar reads `a + f(x)` and `try f(x)` as calls of the whole expression.
;! additive_expression = "-1"
;! multiplicative_expression = "-1"
;! try_expression = "-1"
;! await_expression = "-1"

; Declarations

((class_declaration declaration_kind: "extension" name: (_) @owner) @scope (#set! type))
(class_declaration declaration_kind: "struct" name: (_) @name body: (_) @body) @define.struct
(class_declaration declaration_kind: "enum" name: (_) @name body: (_) @body) @define.enum
(class_declaration name: (type_identifier) @name body: (_) @body) @define.class
(protocol_declaration name: (_) @name body: (_) @body) @define.interface
[(typealias_declaration name: (type_identifier) @name) (associatedtype_declaration name: (type_identifier) @name)] @define.type
((function_declaration name: (simple_identifier) @name body: (_) @body) @define.function (#set! distinct))
((protocol_function_declaration name: (simple_identifier) @name) @define.method (#set! distinct))
((init_declaration "init" @name body: (_)? @body) @define.constructor (#set! distinct))
(property_declaration name: (pattern bound_identifier: (_) @name) computed_value: (_) @body) @define.property
(protocol_property_declaration name: (pattern bound_identifier: (_) @name)) @define.property
(property_declaration name: (pattern bound_identifier: (_) @name)) @define.variable
(enum_entry name: (simple_identifier) @name) @define.constant

([(lambda_literal) (function_body) (computed_property) (willset_didset_block)] @scope (#set! function))
(inheritance_specifier [(user_type (type_identifier) @base .) (user_type (type_identifier) @base . (type_arguments))])
(attribute) @decorator

; Calls

((call_expression . (_) @call (call_suffix (value_arguments "(") @arguments (lambda_literal))) (#set! open))
(call_expression . (_) @call (call_suffix (value_arguments "(") @arguments))
((call_expression . (_) @call (call_suffix . (lambda_literal))) (#set! open))
((constructor_expression constructed_type: (user_type (type_identifier) @call . (type_arguments))) (#set! form new) (#set! open))
((attribute (user_type (type_identifier) @call .)) (#set! form decorator) (#set! open))
((macro_invocation (simple_identifier) @call) (#set! form macro) (#set! open))
(value_argument name: (_) @keyword)

; Everything else

(import_declaration (identifier) @module) @import
[(comment) (multiline_comment)] @comment
[(line_string_literal) (multi_line_string_literal) (raw_string_literal)] @prose
(interpolated_expression) @code
(user_type) @type
(assignment target: (_) @write) @given
