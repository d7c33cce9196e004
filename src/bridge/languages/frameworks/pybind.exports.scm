;! name = "pybind11 or nanobind"
;! languages = ["cpp"]
;! signs = ["pybind11", "nanobind", "PYBIND11_MODULE", "NB_MODULE"]
;! words = ["def", "def_static", "class_", "PYBIND11_MODULE", "NB_MODULE"]
;! users = ["python"]
;! entrance = "exported to Python"

$def = (field_expression field: (_) @_def)
$name = [(identifier) (qualified_identifier) (template_function)]
$address = [$name @exported (pointer_expression argument: $name @exported)]
; An overload is chosen by a cast.
$function = [$address (call_expression arguments: (argument_list . $address)) (lambda_expression) @inline]

((call_expression function: $def arguments: (argument_list . (string_literal) @as . $function)) (#any-of? @_def "def" "def_static"))
((call_expression function: $def arguments: (argument_list . (string_literal) @as . $function))
  (#match? @_def "^def_(property|prop_r[ow])") (#set! form read))
((call_expression function: $def arguments: (argument_list . (string_literal) @as . (_) . $function))
  (#any-of? @_def "def_property" "def_prop_rw") (#set! form write))
((call_expression function: $def arguments: (argument_list . (string_literal) @as . $address))
  (#any-of? @_def "def_readwrite" "def_readonly" "def_rw" "def_ro"))

$bound = (template_argument_list . (_) @exported)
((call_expression function: (qualified_identifier name: (template_function name: (_) @_class arguments: $bound))
  arguments: (argument_list . (_) . (string_literal) @as)) (#any-of? @_class "class_" "classh" "enum_"))
((declaration type: (qualified_identifier name: (template_type name: (_) @_class arguments: $bound))
  declarator: (init_declarator value: (argument_list . (_) . (string_literal) @as))) (#any-of? @_class "class_" "classh" "enum_"))
((function_declarator declarator: (identifier) @_macro parameters: (parameter_list . (_) @as)) @module
  (#any-of? @_macro "PYBIND11_MODULE" "NB_MODULE"))
