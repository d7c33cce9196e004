;! grammar = "tree_sitter_python"
;! details = "python"
;! tests = { marks = "", group_marks = "", setup_marks = "", constructor_sets_up = false, never_in = ["conftest.py"] }
;! constructors = ["__init__"]
;! implicit_parameter = true
;! upper_case_constants = true
;! [decorated]
;! property = "property"
;! cached_property = "property"
;! classproperty = "property"
;! abstractproperty = "property"
;! hybrid_property = "property"
;! getter = "property"
;! setter = "property"
;! staticmethod = "static"
;! overload = "signature"

; Declarations

(class_definition name: (identifier) @name body: (block) @body) @define.class
(function_definition name: (identifier) @name parameters: (parameters) @parameters body: (block) @body) @define.function
(type_alias_statement left: (type [(identifier) @name (generic_type . (identifier) @name)])) @define.type

((assignment . left: (identifier) @name) @define.variable (#set! assigns))
((assignment . left: [
  (pattern_list [(identifier) @name (list_splat_pattern (identifier) @name)])
  (tuple_pattern (identifier) @name)
  (list_pattern (identifier) @name)
]) @define.variable (#set! assigns))
((assignment . left: (attribute object: (identifier) @_self attribute: (identifier) @name)) @define.field
  (#eq? @_self "self") (#set! member) (#set! assigns))
((pattern_list (attribute object: (identifier) @_self attribute: (identifier) @name) @define.field)
  (#eq? @_self "self") (#set! member) (#set! assigns))

(block . (expression_statement . [(string) (concatenated_string)] @docstring .))
(decorator) @decorator

(class_definition superclasses: (argument_list [
  (identifier) @base
  (attribute attribute: (identifier) @base)
  (subscript value: [(identifier) @base (attribute attribute: (identifier) @base)])
]))

; Parameters

((parameters (identifier) @parameter) (#set! bare))
(typed_parameter . (identifier) @parameter.name) @parameter
((default_parameter name: (_) @parameter.name) @parameter (#set! optional))
((typed_default_parameter name: (_) @parameter.name) @parameter (#set! optional))
([(list_splat_pattern) (typed_parameter . (list_splat_pattern))] @parameter (#set! role rest) (#set! ends_positional))
([(dictionary_splat_pattern) (typed_parameter . (dictionary_splat_pattern))] @parameter (#set! role keywords))
((keyword_separator) @parameter (#set! role none) (#set! ends_positional))

; Calls

(call . function: (identifier) @call . arguments: (argument_list) @arguments)
(call . function: (attribute . object: (_) @receiver attribute: (identifier) @call) . arguments: (argument_list) @arguments)
((call . function: [(identifier) @call (attribute object: (_) @receiver attribute: (identifier) @call)]
  . arguments: (generator_expression) @arguments) (#set! extra 1) (#set! one_argument))
((decorator [(identifier) @call (attribute object: (_) @receiver attribute: (identifier) @call)])
  (#set! form decorator) (#set! extra 1))
(keyword_argument . name: (identifier) @keyword)
[(list_splat) (dictionary_splat)] @spread

; Imports and aliases

[(import_statement) (import_from_statement) (future_import_statement)] @import
(import_statement name: (dotted_name) @module)
(import_statement name: (aliased_import name: (dotted_name (identifier) @target .) @module alias: (identifier) @alias))
(import_from_statement module_name: (_) @module name: (dotted_name) @imported)
(import_from_statement module_name: (_) @module name: (aliased_import name: (_) @imported alias: (identifier) @alias))
((import_from_statement module_name: (_) @module (wildcard_import)) (#set! imported "*"))
((assignment . left: (identifier) @alias right: [(identifier) @target (attribute attribute: (identifier) @target)])
  (#set! outside_functions))

; Everything else

(comment) @comment
(string) @prose
(interpolation) @code
(format_specifier) @prose
(format_expression) @code
(type) @type

(assignment . left: (attribute attribute: (identifier) @write)) @given
(augmented_assignment . left: [(identifier) @write (attribute attribute: (identifier) @write)])
(for_statement left: (identifier) @write right: (_) @given)
(for_in_clause left: (identifier) @assigned) @given
(named_expression name: (identifier) @write) @given
(as_pattern_target [(identifier) @write (attribute attribute: (identifier) @write)])
(pattern_list [(identifier) @write (attribute attribute: (identifier) @write)])
(tuple_pattern [(identifier) @write (attribute attribute: (identifier) @write)])
(delete_statement [(identifier) @write (attribute attribute: (identifier) @write)])
