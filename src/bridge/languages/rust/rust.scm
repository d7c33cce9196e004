;! grammar = "tree_sitter_rust"
;! details = "rust"
;! tests = { marks = 'test|rstest|test_case|\w+_test|quickcheck|proptest', group_marks = 'cfg\(test\)', names = "" }
;! keywords = ["as", "dyn", "fn", "impl", "let", "match", "move", "mut", "pub", "where"]
;! [wrappers]
;! scoped_identifier = "name"
;! scoped_type_identifier = "name"
;! field_expression = "field"
;! generic_function = "function"
;! generic_type = "type"
;! generic_type_with_turbofish = "type"
;! reference_type = "type"
;! pointer_type = "type"
;! bounded_type = "0"
;! dynamic_type = "trait"
;! higher_ranked_trait_bound = "type"
;! function_type = "trait"
;! parenthesized_expression = "0"

; Declarations

(function_item name: (_) @name parameters: (_) @parameters body: (_) @body) @define.function
(foreign_mod_item body: (declaration_list
  (function_signature_item name: (_) @name parameters: (_) @parameters) @define.function) (#set! stub))
(function_signature_item name: (_) @name parameters: (_) @parameters) @define.function
((let_declaration pattern: (identifier) @name value: (closure_expression parameters: (_) @parameters body: (_) @body))
  @define.function (#set! distinct))
((macro_definition name: (_) @name . ["{" "(" "["] @body) @define.macro (#set! variant macro))

(struct_item name: (_) @name body: (field_declaration_list)? @body) @define.struct
(union_item name: (_) @name body: (_) @body) @define.struct
(enum_item name: (_) @name body: (_) @body) @define.enum
(trait_item name: (_) @name body: (_) @body) @define.trait
[(type_item name: (_) @name) (associated_type name: (_) @name)] @define.type
((mod_item name: (_) @name body: (_) @body) @define.module (#set! variant module))
(enum_variant name: (_) @name) @define.constant
(field_declaration name: (_) @name) @define.field
((const_item name: (_) @name) @define.constant (#not-eq? @name "_"))
(static_item name: (_) @name) @define.variable

((impl_item trait: (_)? @variant type: (_) @owner @variant) @scope (#set! type))
((closure_expression body: (_) @body) @scope (#set! function) (#set! distinct))
(impl_item trait: (_) @base)
(trait_item bounds: (trait_bounds [(type_identifier) (scoped_type_identifier) (generic_type)] @base))

((attribute_item (attribute) @_attribute) @decorator
  (#match? @_attribute "^cfg\\((all\\(([^()]*, *)?)?test\\b") (#set! name "cfg(test)"))
(attribute_item) @decorator

; Parameters

([(self_parameter (self) @parameter.name) (parameter pattern: (self) @parameter.name)] @parameter (#set! role receiver))
(parameter pattern: (identifier)? @parameter.name) @parameter
((closure_parameters (identifier) @parameter) (#set! bare))
(closure_parameters [(tuple_pattern) (reference_pattern) (struct_pattern) (mut_pattern) "_"] @parameter)
((variadic_parameter) @parameter (#set! role rest))

; Calls

(call_expression function: (_) @call arguments: (_) @arguments)
((struct_expression name: (_) @call) (#set! form new) (#set! open))
((macro_invocation macro: (_) @call) (#set! form macro) (#set! open))
((attribute . [(identifier) (scoped_identifier)] @call) (#set! form decorator) (#set! open))
[(macro_invocation (token_tree) @tokens) (macro_rule right: (token_tree) @tokens)]

; A macro among items often just wraps more items.
[
  (source_file (macro_invocation (token_tree "{") @embedded))
  (declaration_list (macro_invocation (token_tree "{") @embedded))
]

; Imports and aliases

$used = [(identifier) @imported (use_as_clause path: (identifier) @imported)]
$path = (scoped_identifier path: (_) @module name: (_) @imported)
[(use_declaration) (extern_crate_declaration) (mod_item !body)] @import
(use_declaration argument: [$path (use_as_clause path: $path) (identifier) @module (use_as_clause path: (identifier) @module)])
(use_list [$path (use_as_clause path: $path)])
(scoped_use_list path: (_) @module list: (use_list [$used (self)]))
((use_wildcard (_) @module) (#set! imported "*"))
[(extern_crate_declaration name: (_) @module) (mod_item name: (_) @module !body)]
((use_as_clause path: [(identifier) (scoped_identifier)] @target alias: (_) @alias) (#not-eq? @alias "_"))

; Everything else

[(line_comment) (block_comment)] @comment
[(string_literal) (raw_string_literal) (char_literal)] @prose
[(type_identifier) (scoped_type_identifier)] @type

(assignment_expression left: [(identifier) (field_expression)] @write) @given
(compound_assignment_expr left: [(identifier) (field_expression)] @write)
(let_declaration pattern: (identifier) @write) @given
(field_initializer field: (_) @write)
