;! name = "fastify"
;! languages = ["javascript", "typescript"]
;! shared = "ecmascript"
;! signs = ["fastify", "Fastify"]
;! words = ["fastify", "app", "server", "instance"]
;! computing = '(app|[rR]outer|fastify)(\.(get|post|put|patch|delete|all)\(\s*[\w`]|\[)'
;! hint = '\.(get|post|put|patch|delete|head|options|all|route|register)\s*[(<]'
;! adapters = ["bind"]
;! head_is_get = true
;! leftmost_wins = true

$path = [(string) (template_string) (binary_expression) (identifier) (member_expression)]
$handler = [(identifier) (member_expression) (call_expression) (arrow_function) (function_expression)]
$held = [(pair key: (_) @_handler value: (_) @handler) (shorthand_property_identifier) @_handler @handler
  (method_definition name: (_) @_handler) @handler]
$verb = (member_expression object: (_) @router property: (_) @method)
$named = (member_expression object: (_) @router property: (_) @_name)

((call_expression function: $verb arguments: (arguments . $path @path $handler @handler .)) @endpoint
  (#any-of? @method "get" "post" "put" "patch" "delete" "head" "options" "all") (#set! if_router))
((call_expression function: $verb arguments: (arguments . $path @path . (object $held) .)) @endpoint
  (#any-of? @method "get" "post" "put" "patch" "delete" "head" "options" "all") (#eq? @_handler "handler"))
((call_expression function: $named arguments: (arguments . (object $held))) @endpoint
  (#eq? @_name "route") (#eq? @_handler "handler"))
((call_expression arguments: (arguments . (object (pair key: (_) @_key value: (_) @path)))) @option (#any-of? @_key "url" "path"))
((call_expression arguments: (arguments . (object (pair key: (_) @_key value: (_) @method)))) @option (#eq? @_key "method"))
((call_expression function: (member_expression object: (_) @_router)) @option
  (#match? @_router "(?i)^[\\w.]*(fastify|app|server|instance)\\s*($|\\.withTypeProvider)") (#set! surely))

((call_expression function: (identifier) @_make) @group (#any-of? @_make "fastify" "Fastify"))
((formal_parameters (_ . (identifier) @typed . (_) @_type)) (#match? @_type "FastifyInstance"))
((call_expression function: $named arguments: (arguments . (_) @mounted)) @mount (#eq? @_name "register"))
((call_expression function: $named arguments: (arguments . (_) . (object (pair key: (_) @_key value: (_) @path)))) @option
  (#eq? @_name "register") (#eq? @_key "prefix"))
