;! names = ["identifier"]
;! nothing = ["none"]
;! numbers = ["integer"]
;! literals = ["true", "false", "float", "comparison_operator", "not_operator", "unary_operator", "ellipsis"]
;! text_pieces = ["string_content"]
;! assignment_declares = true
;! functions_parse_alone = true
;! inserts = { append = "last", appendleft = "last", add = "last", insert = "last", put = "last", setdefault = "keyed", extend = "all", update = "all" }

; Scopes

(function_definition name: (_) @name parameters: (_) @parameters return_type: (_)? @annotation body: (_) @body) @function
(lambda parameters: (_)? @parameters body: (_) @body @returned) @function
(class_definition name: (_) @name body: (_) @body) @class
(decorated_definition (decorator (_) @decorator) definition: (_) @decorated)
[(global_statement (identifier) @outer) (nonlocal_statement (identifier) @outer)]

(typed_parameter . (_) @target type: (_) @annotation) @parameter
(default_parameter name: (_) @target value: (_) @default) @parameter
(typed_default_parameter name: (_) @target type: (_) @annotation value: (_) @default) @parameter
(list_splat_pattern (_) @target) @rest
((dictionary_splat_pattern (_) @target) @rest (#set! keywords))
(keyword_separator) @rest

; Statements

$for = (for_in_clause left: (_) @target right: (_) @value) @assignment
(assignment left: (_) @target type: (_)? @annotation right: (_)? @value) @assignment @same
((augmented_assignment left: (_) @target right: (_) @value) @assignment (#set! augments))
(named_expression name: (_) @target value: (_) @value) @assignment @same
((for_statement left: (_) @target right: (_) @value) @assignment (#set! how element))
([(list_comprehension $for) (set_comprehension $for) (dictionary_comprehension $for) (generator_expression $for)] @within
  (#set! how element))
[(for_statement) (while_statement)] @loop
((with_item value: (as_pattern . (_) @value alias: (as_pattern_target (_) @target))) @assignment (#set! how entered))
((except_clause (as_pattern . (_) @value alias: (as_pattern_target (_) @target))) @assignment (#set! how declared))
(return_statement (_) @returned)
((yield "from" (_) @yielded) (#set! how element))
(yield . "yield" . (_) @yielded)
[(pattern_list) (tuple_pattern) (list_pattern)] @list_pattern

((import_statement name: (dotted_name . (identifier) @target @module)) @import)
((import_statement name: (aliased_import name: (_) @module alias: (_) @target)) @import)
((import_from_statement module_name: (_) @module name: (dotted_name (identifier) @target @name)) @import)
((import_from_statement module_name: (_) @module name: (aliased_import name: (_) @name alias: (_) @target)) @import)

; Expressions

(attribute object: (_) @value attribute: (_) @name) @member
(call function: (_) @value arguments: (_) @arguments) @call
(subscript value: (_) @value subscript: (slice)) @item
(subscript value: (_) @value . subscript: (_) @key .) @item
((subscript value: (_) @value . subscript: (_) @key . subscript: (_)) @item)
(generic_type . (_) @value (type_parameter . (_) @key)) @item
[(parenthesized_expression (_) @value) (await (_) @value) (type (_) @value)] @same
(conditional_expression . (_) @operand (_) @operand .) @either
(boolean_operator left: (_) @operand right: (_) @operand) @either
(union_type (_) @operand (_) @operand) @either
(binary_operator left: (_) @operand operator: _ @operator right: (_) @operand) @operation
[(string) (concatenated_string)] @text
(interpolation expression: (_) @value) @same
[(list) (tuple) (set) (expression_list)] @display
((dictionary) @display (#set! mapping))
[(list_comprehension body: (_) @value) (set_comprehension body: (_) @value) (generator_expression body: (_) @value)] @display
((dictionary_comprehension body: (_) @value) @display (#set! mapping))
((pair key: (_) @key value: (_) @value) @slot (#set! computed))
(keyword_argument name: (_) @key value: (_) @value) @slot
((list_splat (_) @value) @slot (#set! spread items))
((dictionary_splat (_) @value) @slot (#set! spread keys))
