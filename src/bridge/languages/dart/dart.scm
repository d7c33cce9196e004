; In this grammar a signature and its body are siblings, as are the links of `a.b(c)`.
;! grammar = "tree_sitter_dart"
;! tests = { marks = "test|testWidgets", names = "", setup_marks = "" }

$accessor = [(getter_signature name: (_) @name) (setter_signature name: (_) @name)]
$constructor = [
  (constructor_signature (identifier) @name . (formal_parameter_list))
  (constant_constructor_signature (identifier) @name . (formal_parameter_list))
  (factory_constructor_signature (identifier) @name . (formal_parameter_list))
  (redirecting_factory_constructor_signature (identifier) @name . (formal_parameter_list))
]
$names = [
  (initialized_identifier_list (initialized_identifier . (identifier) @name))
  (static_final_declaration_list (static_final_declaration . (identifier) @name))
]
$arguments = (argument_part (arguments) @arguments)
$member = [(unconditional_assignable_selector (identifier) @call) (conditional_assignable_selector (identifier) @call)]

; Test blocks

((expression_statement . (identifier) @decorator.name
  . (selector (argument_part (arguments . (argument (string_literal) @name)
    (argument (function_expression body: (_) @body)))))) @define.function
  (#any-of? @decorator.name "group" "test" "testWidgets")
  (#set! local) (#set! distinct))

; Declarations

(class_definition name: (_) @name body: (_) @body) @define.class
(mixin_declaration (identifier) @name (class_body) @body) @define.trait
(extension_declaration name: (_) @name body: (_) @body) @define.class
(enum_declaration name: (_) @name body: (_) @body) @define.enum
(enum_constant name: (_) @name) @define.constant
(type_alias (type_identifier) @name . ["=" (type_parameters) (formal_parameter_list)]) @define.type

((method_signature $constructor) @define.constructor . (function_body) @body)
(declaration $constructor) @define.constructor
((method_signature $accessor) @define.property . (function_body) @body)
(declaration $accessor) @define.property
(program $accessor @define.property . (function_body) @body)
((method_signature (function_signature name: (_) @name)) @define.method . (function_body) @body)
(declaration (function_signature name: (_) @name)) @define.method
((function_signature name: (_) @name) @define.function . (function_body) @body)
(declaration $names) @define.field
(program $names @define.variable)

[(superclass (type_identifier) @base) (mixins (type_identifier) @base)]
[(interfaces (type_identifier) @base . [(type_arguments) ","]) (interfaces (type_identifier) @base .)]
(mixin_declaration (type_identifier) @base)
(annotation) @decorator

; Calls

((identifier) @call . (selector $arguments))
([(identifier) (this) (selector)] @receiver . (selector $member) . (selector $arguments))
((selector $member) . (selector $arguments))
((super) @receiver . $member . (selector $arguments))
($member . [(selector $arguments) $arguments])
(cascade_section (cascade_selector (identifier) @call) . $arguments)
(initializer_list_entry (super) @call . (arguments) @arguments)
([
  (new_expression [(type_identifier) (identifier)] @call . (type_arguments)? . (arguments) @arguments)
  (const_object_expression [(type_identifier) (identifier)] @call . (type_arguments)? . (arguments) @arguments)
  (constructor_invocation (identifier) @call . (arguments) @arguments)
] (#set! form new))
((annotation name: (identifier) @call) (#set! form decorator) (#set! open))
(named_argument (label (identifier) @keyword))

; Everything else

[(import_or_export) (part_directive)] @import
(uri (string_literal) @module)
[(comment) (documentation_comment)] @comment
(string_literal) @prose
(template_substitution) @code
(type_identifier) @type
(assignment_expression left: (assignable_expression [(identifier) @write (_ (identifier) @write)] .)) @given
(initialized_variable_definition name: (_) @assigned) @given
