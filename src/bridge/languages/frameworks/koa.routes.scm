;! name = "koa"
;! languages = ["javascript", "typescript"]
;! shared = "ecmascript"
;! signs = ["koa", "Koa"]
;! words = ["koa", "router", "Router"]
;! computing = '(app|[rR]outer|fastify)(\.(get|post|put|patch|delete|all)\(\s*[\w`]|\[)'
;! hint = '\.(get|post|put|patch|delete|del|head|options|all|use)\s*[(<]'
;! adapters = ["bind", "routes", "middleware"]
;! ignores_case = true
;! head_is_get = true
;! extra_slash = "ignored"

$text = [(string) (template_string) (binary_expression) (identifier) (member_expression)]
$handler = [(identifier) (member_expression) (call_expression) (arrow_function) (function_expression)]
$verb = (member_expression object: (_) @router property: (_) @method)
$routes = (call_expression function: (member_expression object: (_) @mounted property: (_) @_routes))

((call_expression function: $verb arguments: (arguments . [$text @path (array $text @path)] $handler @handler .)) @endpoint
  (#any-of? @method "get" "post" "put" "patch" "delete" "del" "head" "options" "all") (#set! if_router))
; A route may have a name before its path.
((call_expression function: $verb arguments: (arguments . (string) . (string) @path.override)) @option)
((call_expression function: $verb) @option (#eq? @method "del") (#set! method DELETE))
((call_expression function: (member_expression object: (_) @_router)) @option (#match? @_router "(?i)^[\\w.]*router$") (#set! surely))

((new_expression constructor: (identifier) @_make) @group (#match? @_make "Router$"))
((new_expression arguments: (arguments (object (pair key: (_) @_key value: (_) @path)))) @option (#eq? @_key "prefix"))
((call_expression function: (member_expression object: (_) @router property: (_) @_use) arguments: (arguments $routes)) @mount
  (#eq? @_use "use") (#any-of? @_routes "routes" "middleware"))
((call_expression function: (member_expression property: (_) @_use) arguments: (arguments . [(string) (template_string)] @path)) @option
  (#eq? @_use "use"))
(call_expression function: (_) @receives arguments: (arguments (identifier) @router)) @passing
