; What a refactoring must know of a file. docs/adding-a-language.md describes the captures.
(module (_) @statement)
$acting = [(assert_statement) (raise_statement) (for_statement) (while_statement) (with_statement)
  (expression_statement [(call) (assignment left: [(subscript) (attribute)])])]
(module $acting @acts)
(module [(if_statement consequence: (block (expression_statement (call)) @acts)) (try_statement body: (block (expression_statement (call)) @acts))])
((class_definition body: (block (_) @counted . (comment)* . (expression_statement (assignment right: (call function: (_) @_auto)))))
  (#match? @_auto "^(enum\\.)?auto$"))
$fields = (block (expression_statement (assignment type: (_))) @counted)
((class_definition superclasses: (_) @_bases body: $fields) (#match? @_bases "\\b(NamedTuple|Struct)\\b"))
((decorated_definition (decorator) @_mark (class_definition body: $fields)) (#match? @_mark "\\b(dataclass|define|frozen|attr\\.s)\\b"))
(block) @block
(block (_) @inner_statement)
(comment) @comment
[(import_statement) (import_from_statement) (future_import_statement)] @import
((if_statement condition: (_) @_if consequence: (_) @for_types) (#match? @_if "^(\\w+\\.)?TYPE_CHECKING$"))
((module (if_statement condition: (_) @_if) @main) (#match? @_if "^__name__ *== *.__main__.$"))
(module . (comment)* . (expression_statement . (string) .) @docstring)
((module (expression_statement (_ left: (identifier) @_all right: [(list) (tuple)] @export_list))) (#eq? @_all "__all__"))
[(list (string) @element) (tuple (string) @element)]

; Names
(identifier) @name
(type) @quoted_type
(attribute attribute: (_) @label)
(keyword_argument name: (_) @label @keyword)
(keyword_pattern . (identifier) @label)
(dotted_name (identifier) . (identifier) @label)
(member_type (identifier) @label)
[(function_definition) (lambda) (list_comprehension) (set_comprehension) (dictionary_comprehension) (generator_expression)] @scope
(class_definition) @scope @class_scope
[(function_definition body: (_) @later) (lambda body: (_) @later)]
[(function_definition name: (_) @outer @binding) (class_definition name: (_) @outer @binding)]
[(default_parameter value: (_) @outer) (typed_default_parameter value: (_) @outer) (class_definition superclasses: (_) @outer)]
[(typed_parameter type: (_) @outer) (typed_default_parameter type: (_) @outer) (function_definition return_type: (_) @outer)]
(_ body: (_) . (for_in_clause right: (_) @outer))
[(assignment left: (identifier) @binding) (augmented_assignment left: (identifier) @binding) (named_expression name: (_) @binding)]
[(for_statement left: (identifier) @binding) (for_in_clause left: (identifier) @binding) (as_pattern_target (identifier) @binding)]
[(pattern_list (identifier) @binding) (tuple_pattern (identifier) @binding) (list_pattern (identifier) @binding)]
[(list_splat_pattern (identifier) @binding) (dictionary_splat_pattern (identifier) @binding)]
(as_pattern_target (_ (identifier) @binding))
[(parameters (identifier) @binding) (lambda_parameters (identifier) @binding) (typed_parameter . (identifier) @binding)]
[(default_parameter name: (_) @binding) (typed_default_parameter name: (_) @binding)]
(type_alias_statement . (type [(identifier) @binding (generic_type (identifier) @binding)]))
[(global_statement (identifier) @passed_up) (nonlocal_statement (identifier) @passed_up)]

; Parameters and arguments
(parameters) @parameters
(parameters (_) @parameter)
(argument_list) @arguments
(argument_list (_) @argument)
(call arguments: (generator_expression) @bare_argument)
(argument_list (list_splat) @spread)
(argument_list (dictionary_splat) @spread_keywords)
[(call) (await) (yield) (named_expression)] @effect
