;! name = "express"
;! languages = ["javascript", "typescript"]
;! shared = "ecmascript"
;! signs = ["express"]
;! words = ["express", "app", "router", "Router", "routes"]
;! computing = '(app|[rR]outer|fastify)(\.(get|post|put|patch|delete|all)\(\s*[\w`]|\[)'
;! hint = '\.(get|post|put|patch|delete|head|options|all|use|route)\s*[(<]|\]\('
;! adapters = ["bind"]
;! ignores_case = true
;! head_is_get = true
;! extra_slash = "ignored"
;! url_rewrites = [['/?\{(/[^{}]*)\}|\{(\.[^{}]*)\}', '(\1\2)'], ['/?\{(/[^{}]*)\}', '(\1)'], ['/\{(:\w+)\}', '/\1?'], ['/\*\w+', '/:first/*']]

$text = [(string) (template_string) (binary_expression) (regex)]
$path = [$text @path (array $text @path)]
$handler = [(identifier) (member_expression) (call_expression) (arrow_function) (function_expression) (array)]
$verb = (member_expression object: (_) @router property: (_) @method)

; A client's `http.get("/orders", options)` has the same shape, so the receiver must be a router, or be named like one.
((call_expression function: $verb arguments: (arguments . $path $handler @handler .)) @endpoint
  (#any-of? @method "get" "post" "put" "patch" "delete" "head" "options" "all") (#set! if_router))
((call_expression function: $verb arguments: (arguments . [(identifier) (member_expression) (call_expression) (subscript_expression)] @path $handler @handler .)) @endpoint
  (#any-of? @method "get" "post" "put" "patch" "delete" "head" "options" "all") (#not-match? @router "\\.route\\(")
  (#set! if_router))
((call_expression function: $verb arguments: (arguments $handler @handler .)) @endpoint
  (#any-of? @method "get" "post" "put" "patch" "delete" "head" "options" "all") (#match? @router "^[\\w.\\s]*\\.route\\(")
  (#set! if_router))
; `router[method](path, handler)`
((call_expression function: (subscript_expression object: (_) @router index: (_) @method) arguments: (arguments . (_) @path $handler @handler .))
  @endpoint (#set! if_router))
((call_expression function: [(member_expression object: (_) @router) (subscript_expression object: (_) @router)]) @option
  (#match? @router "(?i)^[\\w.]*(app|router|routes?)\\s*($|\\.(get|post|put|patch|delete|all|use)\\()") (#set! surely))

((call_expression function: [(identifier) @_make (member_expression property: (_) @_make)]) @group
  (#any-of? @_make "express" "Router"))
((new_expression constructor: [(identifier) @_make (member_expression property: (_) @_make)]) @group (#eq? @_make "Router"))
((call_expression function: (member_expression object: (_) @router property: (_) @_route) arguments: (arguments . (_) @path .))
  @group (#eq? @_route "route"))

$mounted = [(identifier) (member_expression) (call_expression)]
((call_expression function: (member_expression object: (_) @router property: (_) @_use) arguments: (arguments $mounted @mounted))
  @mount (#eq? @_use "use"))
((call_expression function: (member_expression property: (_) @_use) arguments: (arguments . $path)) @option (#eq? @_use "use"))
((call_expression function: (member_expression property: (_) @_use) arguments: (arguments . [(identifier) (member_expression)] @path . (_)))
  @option (#eq? @_use "use") (#match? @path "(?i:path|prefix|url|base|root)$|^[A-Z][A-Z0-9_]+$"))
; `addRoutes(router)` and `require("./routes")(router)`
(call_expression function: (_) @receives arguments: (arguments (identifier) @router)) @passing
; A table of `{ path: "/users", route: users }`, and the loop that mounts its rows.
((array (object . (pair key: (_) @_path value: $text @path) . (pair key: (_) @_route value: $mounted @mounted)) @mount)
  (#any-of? @_path "path" "prefix") (#any-of? @_route "route" "router" "routes"))
$uses = (call_expression function: (member_expression object: (_) @router property: (_) @_use))
((call_expression function: (member_expression object: (identifier) @mounted property: (_) @_each)
  arguments: (arguments (arrow_function body: [$uses (statement_block (expression_statement $uses))]))) @mount
  (#eq? @_each "forEach") (#eq? @_use "use"))
