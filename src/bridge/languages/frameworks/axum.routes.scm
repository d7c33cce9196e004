;! name = "axum"
;! languages = ["rust"]
;! shared = "rust"
;! signs = ["axum"]
;! words = ["route", "nest", "merge"]
;! hint = '\.(route|nest)\(|Router'
;! head_is_get = true

$named = (field_expression value: (_) @router field: (_) @_name)

; `route` puts its path before each handler of the `get(a).post(b)` that follows.
((call_expression function: $named arguments: (arguments . (_) @path . (_) @inside)) @mount
  (#eq? @_name "route") (#not-match? @inside "^(web::)?\\w+\\(\\)\\s*\\.(to|guard)\\(") (#set! holds_methods))
((call_expression
  function: [(identifier) @method (scoped_identifier name: (_) @method) (field_expression field: (_) @method)]
  arguments: (arguments . (_) @handler .)) @endpoint
  (#match? @method "^(get|post|put|patch|delete|head|options|trace|any)(_service)?$") (#set! if_held))

((call_expression function: $named arguments: (arguments . (_) @path . (_) @mounted)) @mount (#any-of? @_name "nest" "nest_service"))
((call_expression function: $named arguments: (arguments . (_) @mounted .)) @mount (#eq? @_name "merge"))
