;! name = "chi"
;! languages = ["go"]
;! shared = "go"
;! signs = ["chi"]
;! words = ["chi", "Mount"]
;! hint = '\.(Get|Post|Put|Patch|Delete|Head|Options|Handle|HandleFunc|Method|MethodFunc|Route|Mount)\(|chi\.'
;! leftmost_wins = true

$named = (selector_expression operand: (_) @router field: (_) @_name)
$path = [(interpreted_string_literal) (raw_string_literal) (identifier) (selector_expression) (binary_expression)]
$verb = (selector_expression operand: (_) @router field: (_) @method)

((call_expression function: $verb arguments: (argument_list . $path @path . (_) @handler .)) @endpoint
  (#any-of? @method "Get" "Post" "Put" "Patch" "Delete" "Head" "Options" "Connect" "Trace" "Handle" "HandleFunc")
  (#match? @path "[\"`]/"))
((call_expression function: $verb arguments: (argument_list . $path @path . (_) @handler .)) @endpoint
  (#any-of? @method "Get" "Post" "Put" "Patch" "Delete" "Head" "Options" "Connect" "Trace" "Handle" "HandleFunc")
  (#not-match? @path "[\"`]/") (#set! if_router))
((call_expression function: $named arguments: (argument_list . (_) @method . $path @path . (_) @handler .)) @endpoint
  (#any-of? @_name "Method" "MethodFunc"))

((call_expression function: (selector_expression) @_new) @group (#any-of? @_new "chi.NewRouter" "chi.NewMux"))
((call_expression function: $named arguments: (argument_list . $path @path . (_) @mounted .)) @mount (#any-of? @_name "Route" "Mount"))
((call_expression function: $named arguments: (argument_list . (_) @mounted .)) @mount (#eq? @_name "Group"))
((parameter_declaration name: (_) @typed type: (_) @_type) (#match? @_type "chi\\.(Router|Mux)"))
(call_expression function: (_) @receives arguments: (argument_list (identifier) @router)) @passing

((call_expression function: (selector_expression operand: (_) @router field: (_) @_use)) @middleware (#eq? @_use "Use"))
