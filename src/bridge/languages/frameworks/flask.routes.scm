;! name = "flask"
;! languages = ["python"]
;! shared = "python"
;! signs = ["flask", "quart"]
;! words = ["route", "get", "post", "put", "patch", "delete", "Blueprint", "register_blueprint", "add_url_rule", "add_resource", "add_namespace", "expose", "add_view", "Admin", "Namespace", "Api", "before_request", "after_request", "errorhandler", "app_errorhandler", "before_app_request", "after_app_request"]
;! hint = '@(?!mock\.|unittest\.)[\w.]+\.(route|get|post|put|patch|delete)\(|Blueprint|register_blueprint|add_url_rule|add_resource|add_namespace|@[\w.]*expose\(|\.add_view\(|\b(Api|Namespace|Admin)\(|\.route\(.*\)\(|\.(before|after)_(app_)?request|errorhandler\('
;! adapters = ["as_view"]
;! keeps_trailing_slash = true
;! class_views = true
;! name_separator = "."
;! named_after_handler = true
;! methods_from_class = true
;! computing = 'add_url_rule|add_resource|\.route\(.*\)\('
;! evaluates_routers = true
;! option_keywords = { methods = "methods", name = "endpoint" }
;! own_urls = '/static/|^/admin/$|/(swagger|openapi)\.json$'
;! head_is_get = true
;! leftmost_wins = true
;! extra_slash = "doubted"
;! plain_characters = ":*(){"
;! converters = { string = '[^/]+', default = '[^/]+', float = '\d+\.\d+', any = '(?:%s)', path = '[^/].*', uuid = '[0-9a-fA-F]{8}-[0-9a-fA-F]{4}-[0-9a-fA-F]{4}-[0-9a-fA-F]{4}-[0-9a-fA-F]{12}' }
;! view_bases = { MethodView = [], Resource = [], BaseView = [], object = [] }

$text = [(string) (identifier) (attribute) (binary_operator)]
$path = [$text (concatenated_string) (call) (subscript) (conditional_expression) (parenthesized_expression)]

((decorated_definition
  (decorator (call function: (attribute object: (_) @router attribute: (_) @method) arguments: (argument_list . $path @path)) @endpoint)
  definition: (_ name: (_) @declared))
  (#any-of? @method "route" "get" "post" "put" "patch" "delete") (#not-match? @router "mock$") (#set! method GET))
((call function: (attribute object: (_) @router attribute: (_) @_add) arguments: [
  (argument_list . $path @path . (_) . [(identifier) (attribute) (call) (lambda)] @handler)
]) @endpoint (#eq? @_add "add_url_rule") (#set! method GET))
((call function: (attribute object: (_) @router attribute: (_) @_add)
  arguments: (argument_list . $path @path (keyword_argument name: (_) @_view value: (_) @handler))) @endpoint
  (#eq? @_add "add_url_rule") (#eq? @_view "view_func") (#set! method GET))
((call function: (attribute object: (_) @router attribute: (_) @_add) arguments: (argument_list
  (keyword_argument name: (_) @_rule value: (_) @path) (keyword_argument name: (_) @_view value: (_) @handler))) @endpoint
  (#eq? @_add "add_url_rule") (#eq? @_rule "rule") (#eq? @_view "view_func") (#set! method GET))
((call arguments: (argument_list (keyword_argument name: (_) @_methods value: (_) @method))) @option (#eq? @_methods "methods"))
((call arguments: (argument_list (keyword_argument name: (_) @_view value: (call function: (attribute attribute: (_) @_as_view)))))
  @option (#eq? @_view "view_func") (#eq? @_as_view "as_view") (#set! any_method))

((call function: [(identifier) @_class (attribute attribute: (_) @_class)]) @group (#match? @_class "Blueprint$"))
((call function: (attribute object: (_) @router attribute: (_) @_register) arguments: (argument_list . (_) @mounted)) @mount
  (#eq? @_register "register_blueprint") (#set! replaces))
((call arguments: (argument_list (keyword_argument name: (_) @_prefix value: (_) @path))) @option (#eq? @_prefix "url_prefix"))
((call arguments: (argument_list (keyword_argument name: (_) @_name value: (_) @route_name))) @option (#eq? @_name "endpoint"))
((call function: (attribute attribute: (_) @_add) arguments: (argument_list . (_) . (string) @route_name)) @option (#eq? @_add "add_url_rule"))
$as_view = (call function: (attribute attribute: (_) @_as_view) arguments: (argument_list . (string) @route_name))
((call arguments: (argument_list [$as_view (keyword_argument value: $as_view)])) @option (#eq? @_as_view "as_view"))
((call function: [(identifier) @_class (attribute attribute: (_) @_class)] arguments: (argument_list . $text @name_prefix)) @option
  (#match? @_class "Blueprint$"))
((call function: [(identifier) @_class (attribute attribute: (_) @_class)]
  arguments: (argument_list (keyword_argument name: (_) @_key value: (_) @name_prefix))) @option
  (#match? @_class "Blueprint$") (#eq? @_key "name"))
((call function: (attribute attribute: (_) @_register) arguments: (argument_list (keyword_argument name: (_) @_key value: (_) @name_alias)))
  @option (#eq? @_register "register_blueprint") (#eq? @_key "name") (#set! renames))
((call function: (call function: (attribute object: (_) @router attribute: (_) @method) arguments: (argument_list . $path @path)) @endpoint
  arguments: (argument_list . (_) @handler .)) (#eq? @method "route") (#set! method GET))

; Flask-RESTful and Flask-RESTX
((decorated_definition (decorator (call function: (attribute attribute: (_) @_route)) @option) definition: (class_definition))
  (#eq? @_route "route") (#set! any_method))
((call function: (attribute object: (_) @router attribute: (_) @_add)
  arguments: (argument_list . [(identifier) (attribute)] @handler [$path (list_splat)] @path)) @endpoint (#eq? @_add "add_resource"))
((call function: (identifier) @_class arguments: (argument_list . [(identifier) (attribute)] @router)) @group (#eq? @_class "Api"))
((call function: (identifier) @_class arguments: (argument_list (keyword_argument name: (_) @_key value: (_) @path))) @group
  (#eq? @_class "Api") (#eq? @_key "prefix"))
((call function: (identifier) @_class arguments: (argument_list . (string) @path)) @group (#eq? @_class "Namespace"))
((call function: (attribute object: (_) @router attribute: (_) @_make) arguments: (argument_list . (string) @path)) @group
  (#eq? @_make "namespace"))
((call function: (_) @_make arguments: (argument_list (keyword_argument name: (_) @_key value: (_) @path.override))) @option
  (#match? @_make "[nN]amespace$") (#eq? @_key "path"))
((call function: (attribute object: (_) @router attribute: (_) @_add) arguments: (argument_list . (_) @mounted)) @mount
  (#eq? @_add "add_namespace") (#set! replaces))
((call function: (attribute attribute: (_) @_add) arguments: (argument_list . (_) . $path @path)) @option (#eq? @_add "add_namespace"))

; Flask-Admin
$named = [(identifier) @_called (attribute attribute: (_) @_called)]
$keyword = (keyword_argument name: (_) @_key value: (_) @path.override)
((decorated_definition (decorator (call function: $named) @endpoint) definition: (function_definition name: (_) @declared))
  (#eq? @_called "expose") (#set! method GET) (#set! path "/") (#set! unmounted "${view}"))
((call function: $named arguments: (argument_list . $path @path)) @option (#eq? @_called "expose"))
((call function: $named) @group (#eq? @_called "Admin") (#set! path "/admin"))
((call function: $named arguments: (argument_list $keyword)) @option (#any-of? @_called "Admin" "expose") (#eq? @_key "url"))
((call function: $named arguments: (argument_list (keyword_argument name: (_) @_key value: (call function: (_) @mounted) @mount)))
  (#eq? @_called "Admin") (#eq? @_key "index_view") (#set! path "/admin") (#set! absolute) (#set! alias "admin"))
((keyword_argument name: (_) @_index value: (call arguments: (argument_list $keyword)) @option) (#eq? @_index "index_view") (#eq? @_key "url"))
$adding = (attribute object: (_) @router attribute: (_) @_add)
$word = [(identifier) @lower_case (attribute attribute: (_) @lower_case)]
((call function: $adding arguments: (argument_list . (call function: $word @mounted))) @mount (#eq? @_add "add_view") (#set! absolute))
((call function: $adding arguments: (argument_list . (call arguments: (argument_list . $word . (_))))) @option
  (#eq? @_add "add_view") (#match? @lower_case "^[A-Z][a-z]"))
((call function: $adding arguments: (argument_list . (call arguments: (argument_list $keyword)))) @option
  (#eq? @_add "add_view") (#eq? @_key "url"))
((call function: $adding arguments: (argument_list . (call arguments: (argument_list
  (keyword_argument name: (_) @_key value: (_) @path @name_alias))))) @option (#eq? @_add "add_view") (#eq? @_key "endpoint"))

$hook = (attribute object: (_) @router attribute: (_) @_hook)
((decorated_definition (decorator [$hook (call function: $hook)]) @middleware definition: (_ name: (_) @declared))
  (#match? @_hook "^((before|after|teardown)_(app_)?request|(app_)?errorhandler|(app_)?context_processor)$"))
((decorator [$hook (call function: $hook)]) @option (#match? @_hook "app_") (#set! everywhere))
