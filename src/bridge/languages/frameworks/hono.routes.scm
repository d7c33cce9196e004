;! name = "hono"
;! languages = ["javascript", "typescript"]
;! shared = "ecmascript"
;! signs = ["hono", "Hono"]
;! words = ["Hono", "OpenAPIHono", "app"]
;! computing = '(app|[rR]outer|fastify)(\.(get|post|put|patch|delete|all)\(\s*[\w`]|\[)'
;! hint = '\.(get|post|put|patch|delete|options|all|on|route)\s*[(<]'
;! adapters = ["bind"]
;! head_is_get = true

$text = [(string) (template_string) (binary_expression) (identifier) (member_expression)]
$handler = [(identifier) (member_expression) (call_expression) (arrow_function) (function_expression)]
$verb = (member_expression object: (_) @router property: (_) @method)
$named = (member_expression object: (_) @router property: (_) @_name)

((call_expression function: $verb arguments: (arguments . $text @path $handler @handler .)) @endpoint
  (#any-of? @method "get" "post" "put" "patch" "delete" "options" "all") (#set! if_router))
((call_expression function: $named arguments: (arguments . (_) @method . [$text @path (array $text @path)] $handler @handler .))
  @endpoint (#eq? @_name "on") (#set! if_router))
((call_expression function: (member_expression object: (_) @_router)) @option (#eq? @_router "app") (#set! surely))

((new_expression constructor: (identifier) @_make) @group (#match? @_make "Hono$"))
((call_expression function: $named arguments: (arguments . (_) @path .)) @group (#eq? @_name "basePath"))
((formal_parameters (_ . (identifier) @typed . (_) @_type)) (#match? @_type "Hono"))
((call_expression function: $named arguments: (arguments . $text @path . (_) @mounted .)) @mount (#eq? @_name "route"))
(call_expression function: (_) @receives arguments: (arguments (identifier) @router)) @passing
