;! name = "echo"
;! languages = ["go"]
;! shared = "go"
;! signs = ["labstack"]
;! words = ["echo", "Group", "GET", "POST", "PUT", "PATCH", "DELETE"]
;! hint = '\.(GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|Any|Add|Match|Group)\(|echo\.(Echo|Group)'
;! keeps_trailing_slash = true
;! leftmost_wins = true

$verb = (selector_expression operand: (_) @router field: (_) @method)
$named = (selector_expression operand: (_) @router field: (_) @_name)

; Middleware comes after the handler.
((call_expression function: $verb arguments: (argument_list . (_) @path . (_) @handler)) @endpoint
  (#any-of? @method "GET" "POST" "PUT" "PATCH" "DELETE" "HEAD" "OPTIONS"))
((call_expression function: $verb arguments: (argument_list . (interpreted_string_literal) @path . (_) @handler)) @endpoint
  (#eq? @method "Any") (#match? @path "^\"[/\"*]"))
((call_expression function: $named arguments: (argument_list . (_) @method . (_) @path . (_) @handler)) @endpoint
  (#any-of? @_name "Add" "Match") (#match? @method "Method[A-Z]|[.\"](GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS)"))

((call_expression function: $named arguments: (argument_list . [(interpreted_string_literal) (identifier) (selector_expression) (binary_expression)] @path))
  @group (#eq? @_name "Group"))
((parameter_declaration name: (_) @typed type: (_) @_type) (#match? @_type "echo\\.(Echo|Group)"))
(call_expression function: (_) @receives arguments: (argument_list [(identifier) (call_expression)] @router)) @passing

((call_expression function: (selector_expression operand: (_) @router field: (_) @_use)) @middleware (#eq? @_use "Use"))
