;! name = "net/http"
;! languages = ["go"]
;! shared = "go"
;! signs = ["http"]
;! words = ["HandleFunc", "Handle", "Subrouter"]
;! hint = '\.(HandleFunc|Handle|PathPrefix)\('
;! keeps_trailing_slash = true
;! subtrees = true
;! head_is_get = true

$named = (selector_expression operand: (_) @router field: (_) @_name)

((call_expression function: $named arguments: (argument_list . (_) . (call_expression
  function: (selector_expression) @_strip arguments: (argument_list . (_) @path . (_) @mounted .)) .)) @mount
  (#eq? @_name "Handle") (#eq? @_strip "http.StripPrefix") (#not-match? @mounted "FileServer|^fs$"))
((call_expression function: $named arguments: (argument_list . (_) @path . (_) @handler .)) @endpoint
  (#eq? @_name "HandleFunc"))
((call_expression function: $named arguments: (argument_list . (_) @path . (_) @handler .)) @endpoint
  (#eq? @_name "Handle") (#match? @path "/|(?i:path|route|url|pattern|endpoint)$"))

; gorilla/mux
((call_expression function: $named arguments: (argument_list . (_) @path .)) @group (#eq? @_name "PathPrefix"))
((call_expression function: (selector_expression operand: (call_expression) @option field: (_) @_methods)
  arguments: (_) @method) (#eq? @_methods "Methods"))
((call_expression
  function: (selector_expression
    operand: (call_expression function: (selector_expression operand: (call_expression) @option)) field: (_) @_methods)
  arguments: (_) @method) (#eq? @_methods "Methods"))
((parameter_declaration name: (_) @typed type: (_) @_type) (#match? @_type "mux\\.Router|http\\.ServeMux"))
(call_expression function: (_) @receives arguments: (argument_list (identifier) @router)) @passing
