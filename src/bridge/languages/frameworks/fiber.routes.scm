;! name = "fiber"
;! languages = ["go"]
;! shared = "go"
;! signs = ["gofiber"]
;! words = ["fiber", "Group"]
;! hint = '\.(Get|Post|Put|Patch|Delete|Head|Options|All|Add|Group|Route|Mount)\(|fiber\.(New|App|Router)'
;! ignores_case = true

$named = (selector_expression operand: (_) @router field: (_) @_name)
$verb = (selector_expression operand: (_) @router field: (_) @method)
$path = [(interpreted_string_literal) (raw_string_literal) (identifier) (selector_expression) (binary_expression)]
$handler = [(identifier) (selector_expression) (call_expression) (func_literal)]

((call_expression function: $verb arguments: (argument_list . $path @path $handler @handler .)) @endpoint
  (#any-of? @method "Get" "Post" "Put" "Patch" "Delete" "Head" "Options" "All") (#set! if_router))
((call_expression function: $named arguments: (argument_list . (_) @method . $path @path $handler @handler .)) @endpoint
  (#eq? @_name "Add") (#set! if_router))
((call_expression arguments: (argument_list . $path @_path)) @option (#match? @_path "^[\"`]/") (#set! surely))

((call_expression function: (selector_expression) @_new) @group (#eq? @_new "fiber.New"))
((call_expression function: $named arguments: (argument_list . $path @path)) @group (#eq? @_name "Group"))
((call_expression function: $named arguments: (argument_list . $path @path . (_) @mounted)) @mount (#any-of? @_name "Route" "Mount"))
((parameter_declaration name: (_) @typed type: (_) @_type) (#match? @_type "fiber\\.(App|Router)"))
(call_expression function: (_) @receives arguments: (argument_list [(identifier) (call_expression)] @router)) @passing

((call_expression function: (selector_expression operand: (_) @router field: (_) @_use)) @middleware (#eq? @_use "Use"))
