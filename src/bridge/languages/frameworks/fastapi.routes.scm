;! name = "fastapi"
;! languages = ["python"]
;! shared = "python"
;! signs = ["fastapi", "starlette"]
;! words = ["get", "post", "put", "patch", "delete", "api_route", "websocket", "APIRouter", "include_router", "mount", "add_api_route", "add_route", "middleware", "add_middleware", "exception_handler", "add_exception_handler", "FastAPI", "Route", "WebSocketRoute", "Mount"]
;! hint = '@(?!mock\.|unittest\.)[\w.]+\.(get|post|put|patch|delete|head|options|api_route|websocket)\(|\.(get|post|put|patch|delete)\("/.*\)\(|APIRouter|include_router|\.mount\(|add_(api_)?route|[._]middleware\(|exception_handler\(|FastAPI\(|\b(\w*Route|Mount)\('
;! keeps_trailing_slash = true
;! named_after_handler = true
;! computing = 'add_api_|add_route|\.(get|post|put|patch|delete)\(.*\)\('
;! evaluates_routers = true
;! option_keywords = { methods = "methods", name = "name" }
;! own_urls = '/(docs|redoc|openapi\.json)$'
;! head_is_get = true
;! plain_characters = ":*()<"
;! converters = { str = '[^/]+', float = '\d+(?:\.\d+)?', uuid = '[0-9a-fA-F]{8}-?[0-9a-fA-F]{4}-?[0-9a-fA-F]{4}-?[0-9a-fA-F]{4}-?[0-9a-fA-F]{12}' }

$path = [(string) (concatenated_string) (identifier) (attribute) (binary_operator) (call) (subscript)
  (conditional_expression) (parenthesized_expression)]

((decorated_definition
  (decorator (call function: (attribute object: (_) @router attribute: (_) @method)) @endpoint)
  definition: (_ name: (_) @declared))
  (#any-of? @method "get" "post" "put" "patch" "delete" "head" "options" "trace" "api_route" "websocket")
  (#not-match? @router "mock$") (#set! method GET))
(decorator (call arguments: (argument_list . $path @path)) @option)
; The decorator, applied by hand.
((call function: (call function: (attribute object: (_) @router attribute: (_) @method) arguments: (argument_list . (string) @path)) @endpoint
  arguments: (argument_list . (_) @handler .)) (#any-of? @method "get" "post" "put" "patch" "delete") (#match? @path "^./"))
((call function: (attribute object: (_) @router attribute: (_) @_add)
  arguments: (argument_list . $path @path . [(identifier) @handler (attribute) @handler (keyword_argument value: (_) @handler)]))
  @endpoint (#any-of? @_add "add_api_route" "add_route") (#set! method GET))
((call arguments: (argument_list (keyword_argument name: (_) @_methods value: (_) @method))) @option (#eq? @_methods "methods"))

((call function: [(identifier) @_class (attribute attribute: (_) @_class)]) @group (#match? @_class "APIRouter$"))
; A project's own subclass of it.
((call function: [(identifier) @_class (attribute attribute: (_) @_class)]
  arguments: (argument_list (keyword_argument name: (_) @_prefix))) @group (#match? @_class "^[A-Z]") (#eq? @_prefix "prefix"))
((call function: (attribute object: (_) @router attribute: (_) @_include)
  arguments: (argument_list . [(identifier) @mounted (attribute) @mounted (call) @mounted (keyword_argument value: (_) @mounted)]))
  @mount (#eq? @_include "include_router"))
((call function: (attribute object: (_) @router attribute: (_) @_mount)
  arguments: (argument_list . $path @path . [(identifier) @mounted (attribute) @mounted (keyword_argument value: (_) @mounted)]))
  @mount (#eq? @_mount "mount"))
((call arguments: (argument_list (keyword_argument name: (_) @_prefix value: (_) @path))) @option (#any-of? @_prefix "prefix" "path"))
((call arguments: (argument_list (keyword_argument name: (_) @_name value: (_) @route_name))) @option (#eq? @_name "name"))

; Starlette's lists
$keyword = (keyword_argument name: (_) @_key value: [(identifier) (attribute)] @handler)
((call function: (identifier) @_class arguments: (argument_list . $path @path . [(identifier) @handler (attribute) @handler $keyword]))
  @endpoint (#eq? @_class "Route") (#set! method GET))
((call function: (identifier) @method arguments: (argument_list . $path @path . [(identifier) @handler (attribute) @handler $keyword]))
  @endpoint (#eq? @method "WebSocketRoute"))
((call function: (identifier) @_class arguments: (argument_list . (_) . [(identifier) @_view (keyword_argument value: (_) @_view)]))
  @option (#eq? @_class "Route") (#match? @_view "(^|\\.)[A-Z]\\w*$") (#set! any_method))
$routes = [(list) @inside (identifier) @mounted (attribute) @mounted (call) @mounted]
((call function: (identifier) @_class arguments: (argument_list . $path @path . [$routes (keyword_argument value: $routes)])) @mount
  (#eq? @_class "Mount"))

((decorated_definition (decorator (call function: (attribute attribute: (_) @_hook)) @middleware) definition: (_ name: (_) @declared))
  (#any-of? @_hook "middleware" "exception_handler") (#set! everywhere))
((call function: (attribute attribute: (_) @_add)) @middleware (#any-of? @_add "add_middleware" "add_exception_handler") (#set! everywhere))
((call function: (_) @_class arguments: (argument_list (keyword_argument name: (_) @_key) @middleware))
  (#match? @_class "FastAPI$") (#any-of? @_key "middleware" "dependencies") (#set! everywhere))
