;! grammar = "tree_sitter_cpp"
;! tests = { marks = 'TEST(?:_\w+)?|TYPED_TEST\w*' }
;! details = "c cpp"
;! include = ["preprocessed"]
;! dialects_by_content = { objc = '\n@(?:interface|protocol) [\s\S]{0,50000}?\n@end' }
;! overloads = true
;! constructors = ["{type}"]

$function_name = [
  (identifier) (field_identifier) (qualified_identifier) (operator_name) (destructor_name) (template_function)
  (parenthesized_declarator . (identifier) .)
]
$signature = (function_declarator declarator: $function_name @name parameters: (_) @parameters (type_qualifier)? @variant)
$function = [
  $signature
  (reference_declarator $signature)
  (pointer_declarator declarator: [$signature (pointer_declarator declarator: $signature)])
]

; Declarations

((function_definition !type declarator: (function_declarator
    declarator: (identifier) @decorator.name
    parameters: (parameter_list . (parameter_declaration type: (_) @owner) . (parameter_declaration type: (_) @name) .))
  body: (_) @body) @define.function (#match? @decorator.name "^(TYPED_)?TEST(_[FP])?$"))
((field_declaration declarator: $function default_value: (_)) @define.function (#set! leaf))
((field_declaration declarator: $function) @define.function (#set! stub) (#set! leaf))
(function_definition declarator: $function [(default_method_clause) (delete_method_clause) (pure_virtual_clause)]) @define.function
(function_definition declarator: (operator_cast "operator" @name type: (_) @variant) body: (_) @body) @define.function
((declaration declarator: (init_declarator declarator: (identifier) @name value: (lambda_expression body: (_) @body)))
  @define.function (#set! distinct))

((class_specifier name: (_) @name body: (_) @body) @define.class (#set! variant type))
((alias_declaration name: (_) @name) @define.type (#set! variant type))
((concept_definition name: (_) @name) @define.type (#set! variant type))
(namespace_definition name: (_) @name body: (_) @body) @define.namespace
((namespace_definition !name) @scope (#set! local))
((lambda_expression body: (_) @body) @scope (#set! function) (#set! distinct))
((friend_declaration) @scope (#set! outer))
(template_declaration "template" @prefix parameters: (_) @prefix)
(base_class_clause [(type_identifier) (qualified_identifier) (template_type)] @base)

; Parameters

((optional_parameter_declaration declarator: (_)? @parameter.name) @parameter (#set! optional))
(parameter_declaration declarator: (reference_declarator) @parameter.name) @parameter
((variadic_parameter_declaration declarator: (_) @parameter.name) @parameter (#set! role rest))
((parameter_list "..." @parameter) (#set! role rest))

; Calls

$class = [(type_identifier) (qualified_identifier) (template_type)]
((new_expression type: $class @call arguments: (_)? @arguments) (#set! form new))
((compound_literal_expression type: $class @call value: (_) @arguments) (#set! form new))
((declaration type: $class @call declarator: (init_declarator
  declarator: (identifier) value: [(argument_list) (initializer_list)] @arguments)) (#set! form new))
; In a block, `Lock lock(mutex);` constructs, though it reads like a prototype.
(compound_statement (declaration type: $class @call
  declarator: (function_declarator declarator: (identifier) parameters: (_) @arguments)) (#set! form new))
((field_initializer . (_) @call . (_) @arguments) (#match? @call "^[A-Z]|[:<]") (#set! form new))
(field_initializer . (field_identifier) @write)
(parameter_pack_expansion) @spread

; Everything else

(using_declaration) @import
(raw_string_literal) @prose
