;! grammar = "tree_sitter_ruby"
;! constructors = ["initialize"]
;! [wrappers]
;! scope_resolution = "name"
;! setter = "name"

; Declarations

((call method: [(identifier)] @decorator.name arguments: (argument_list . (string) @name) block: (_) @body) @define.function
  (#any-of? @decorator.name "describe" "context" "it" "specify" "test") (#set! local) (#set! distinct))
(class name: (_) @name body: (_)? @body) @define.class
((module name: (_) @name body: (_)? @body) @define.module (#set! type))
(method name: (setter) @name body: (_)? @body) @define.property
(method name: (_) @name parameters: (_)? @parameters body: (_)? @body) @define.function
((singleton_method name: (_) @name parameters: (_)? @parameters body: (_)? @body) @define.method (#set! variant singleton))
((call !receiver method: (identifier) @_attr arguments: (argument_list (simple_symbol) @name)) @define.property
  (#any-of? @_attr "attr_reader" "attr_writer" "attr_accessor") (#set! sigil))
(assignment left: (constant) @name) @define.constant
((assignment left: (instance_variable) @name) @define.field (#set! member) (#set! assigns) (#set! sigil))

(superclass [(constant) (scope_resolution)] @base)
((call !receiver method: (identifier) @_mixin arguments: (argument_list [(constant) (scope_resolution)] @base))
  (#any-of? @_mixin "include" "extend" "prepend"))

; Parameters

((method_parameters (identifier) @parameter) (#set! bare))
((optional_parameter name: (_) @parameter.name) @parameter (#set! optional))
([(splat_parameter) (forward_parameter)] @parameter (#set! role rest))
((keyword_parameter name: (_) @parameter.name value: (_)) @parameter (#set! role keyword) (#set! optional))
((keyword_parameter name: (_) @parameter.name) @parameter (#set! role keyword))
((hash_splat_parameter) @parameter (#set! role keywords))

; Calls. Keywords may fill one positional parameter as a hash, so they leave the count open.

((call receiver: [(constant) (scope_resolution)] @call method: (identifier) @_new arguments: (_)? @arguments)
  (#eq? @_new "new") (#set! form new))
((call method: (super) @call) (#set! open))
(call receiver: (_)? @receiver method: (_) @call arguments: (_)? @arguments)
((identifier) @call (#set! unless_local))
((super) @call (#set! open))
[(pair) (splat_argument) (hash_splat_argument) (block_argument) (forward_argument)] @spread
[
  (assignment left: (call method: (_) @write @not_call))
  (operator_assignment left: (call method: (_) @write @not_call))
  (alias (identifier) @not_call)
]
[
  (assignment left: (identifier) @local @write) @given
  (operator_assignment left: (identifier) @local @write)
  (left_assignment_list (identifier) @local @write)
]
[
  (method_parameters [(identifier) @local (_ name: (identifier) @local)])
  (block_parameters [(identifier) @local (_ name: (identifier) @local)])
  (lambda_parameters [(identifier) @local (_ name: (identifier) @local)])
  (destructured_parameter (identifier) @local)
  (exception_variable (identifier) @local)
  (for pattern: (identifier) @local)
]

; Everything else

((call !receiver method: (identifier) @_require arguments: (argument_list . (string) @module)) @import
  (#any-of? @_require "require" "require_relative" "load"))
(alias name: (identifier) @alias alias: (identifier) @target)
(comment) @comment
[(string) (heredoc_body) (regex) (string_array) (subshell) (uninterpreted)] @prose
(interpolation) @code
