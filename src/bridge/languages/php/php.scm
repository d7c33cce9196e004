;! grammar = "tree_sitter_php:language_php"
;! constructors = ["__construct"]
;! [wrappers]
;! qualified_name = "-1"
;! variable_name = "0"
;! member_access_expression = "name"

$class = [(name) (qualified_name)]

; Declarations. Namespaces are left out of qualified names.

(class_declaration name: (_) @name body: (_) @body) @define.class
(interface_declaration name: (_) @name body: (_) @body) @define.interface
(trait_declaration name: (_) @name body: (_) @body) @define.trait
(enum_declaration name: (_) @name body: (_) @body) @define.enum
(function_definition name: (_) @name parameters: (_) @parameters body: (_) @body) @define.function
(method_declaration name: (_) @name parameters: (_) @parameters body: (_)? @body) @define.method
[(const_declaration (const_element . (name) @name)) (enum_case name: (_) @name)] @define.constant
((property_declaration (property_element name: (_) @name)) @define.field (#set! variant field))
((property_promotion_parameter name: (variable_name) @name) @define.field (#set! member) (#set! variant field))

((anonymous_class) @scope (#set! type) (#set! distinct))
[(base_clause $class @base) (class_interface_clause $class @base) (use_declaration $class @base)]
(attribute) @decorator
((comment) @decorator (#match? @decorator "[*\\s]@test[*\\s]") (#set! name "test"))
(attribute_list) @decorators

; Parameters

$parameter = [(simple_parameter name: (_) @parameter.name) (property_promotion_parameter name: (_) @parameter.name)]
((formal_parameters (_ name: (_) @parameter.name default_value: (_)) @parameter) (#set! optional))
$parameter @parameter
((variadic_parameter) @parameter (#set! role rest))

; Calls

(function_call_expression function: $class @call arguments: (_) @arguments)
(member_call_expression object: (_) @receiver name: (name) @call arguments: (_) @arguments)
(nullsafe_member_call_expression object: (_) @receiver name: (name) @call arguments: (_) @arguments)
(scoped_call_expression scope: (_) @receiver name: (name) @call arguments: (_) @arguments)
((object_creation_expression $class @call (arguments)? @arguments) (#set! form new))
((attribute $class @call) (#set! form decorator) (#set! open))
(argument name: (_) @keyword)
[(variadic_unpacking) (variadic_placeholder)] @spread

; Everything else

(namespace_use_declaration) @import
(namespace_use_clause (qualified_name prefix: (namespace_name) @module (name) @imported) alias: (_)? @alias)
(namespace_use_declaration (namespace_name) @module
  body: (namespace_use_group (namespace_use_clause . (name) @imported alias: (_)? @alias)))
[
  (require_expression (string) @module)
  (require_once_expression (string) @module)
  (include_expression (string) @module)
  (include_once_expression (string) @module)
] @import

$interpolated = [
  (variable_name) (member_call_expression) (member_access_expression) (subscript_expression)
  (nullsafe_member_call_expression) (function_call_expression)
]
(comment) @comment
[(string) (encapsed_string) (heredoc) (nowdoc) (text)] @prose
[(encapsed_string $interpolated @code) (heredoc_body $interpolated @code)]
(named_type) @type
(assignment_expression left: [(variable_name) (member_access_expression)] @write) @given
