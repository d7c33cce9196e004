;! name = "ninja"
;! languages = ["python"]
;! shared = "python"
;! signs = ["ninja", "ninja_extra"]
;! words = ["get", "post", "put", "patch", "delete", "api_operation", "NinjaAPI", "Router", "add_router", "add_api_operation", "api_controller", "register_controllers", "NinjaExtraAPI"]
;! hint = '@(?!mock\.|unittest\.)[\w.]+\.(get|post|put|patch|delete|api_operation)\(|Ninja\w*API\(|api_controller|register_controllers\(|@http_|\bRouter\(|add_router\(|add_api_operation\('
;! keeps_trailing_slash = true
;! computing = 'add_api_operation'
;! evaluates_routers = true
;! own_urls = '/(docs|openapi\.json)$'
;! extra_slash = "refused"
;! plain_characters = ":*()"
;! url_rewrites = [['\{(\w+):(\w+)\}', '<\1:\2>']]
;! converters = { str = '[^/]+', slug = '[-a-zA-Z0-9_]+', path = '.+', uuid = '[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}' }

$path = [(string) (concatenated_string) (identifier) (attribute) (binary_operator) (call) (subscript)]
$called = (attribute object: (_) @router attribute: (_) @_called)

((decorated_definition (decorator (call function: (attribute object: (_) @router attribute: (_) @method)) @endpoint)
  definition: (_ name: (_) @declared))
  (#any-of? @method "get" "post" "put" "patch" "delete") (#not-match? @router "mock$|^route$"))
((decorator (call function: (attribute attribute: (_) @_verb) arguments: (argument_list . $path @path)) @option)
  (#not-eq? @_verb "api_operation"))
((decorated_definition (decorator (call function: $called arguments: (argument_list . (_) @method . $path @path)) @endpoint)
  definition: (_ name: (_) @declared)) (#eq? @_called "api_operation"))
((call function: $called arguments: (argument_list . $path @path . (_) @method . [(identifier) (attribute)] @handler)) @endpoint
  (#eq? @_called "add_api_operation"))
((call arguments: (argument_list (keyword_argument name: (_) @_key value: (_) @path))) @option (#eq? @_key "path"))
((call arguments: (argument_list (keyword_argument name: (_) @_key value: (_) @route_name))) @option (#eq? @_key "url_name"))

((call function: [(identifier) @_class (attribute attribute: (_) @_class)]) @group (#match? @_class "^(NinjaAPI|NinjaExtraAPI|Router|RouterPaginated)$"))
((call function: $called arguments: (argument_list . $path @path . [(identifier) @mounted (attribute) @mounted (string) @module])) @mount
  (#eq? @_called "add_router"))

; ninja-extra
((decorated_definition (decorator (call function: (_) @method) @endpoint)
  definition: (function_definition name: (_) @declared)) (#match? @method "^(route\\.|http_)(get|post|put|patch|delete)$"))
((decorator (call function: (identifier) @_verb arguments: (argument_list . $path @path)) @option) (#match? @_verb "^http_"))
$prefix = [(argument_list . $path @path) (argument_list (keyword_argument name: (_) @_key value: (_) @path))]
((decorated_definition (decorator (call function: (identifier) @_called arguments: $prefix))
  definition: (class_definition body: (_) @inside @mount)) (#eq? @_called "api_controller") (#eq? @_key "prefix_or_class"))
((call function: $called arguments: (argument_list [(identifier) (attribute)] @mounted)) @mount (#eq? @_called "register_controllers"))
