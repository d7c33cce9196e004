;! name = "django"
;! languages = ["python"]
;! shared = "python"
;! signs = ["urlpatterns", "rest_framework", "django"]
;! words = ["urlpatterns", "urls", "DefaultRouter", "SimpleRouter", "rest_framework", "MIDDLEWARE"]
;! # It starts at the parenthesis and looks back, since a search for one fixed character is many times faster.
;! hint = '\((?<=[hlnr].)(?:(?<=[@.]action.)|(?<=[^\w.]path.)(?<!def path.)|(?<=[^\w.]url.)(?<!def url.)|(?<=re_path.)|(?<=urls\.path.)|(?<=urls\.url.)|(?<=[Rr]outer.)|(?<=\.register.))|MIDDLEWARE =|i18n_patterns'
;! adapters = ["as_view", "urls"]
;! concatenates = true
;! keeps_trailing_slash = true
;! class_views = true
;! name_separator = ":"
;! computing = '\b(re_)?path\(|\burl\(|\.register\('
;! stem_attribute = "queryset"
;! own_urls = '^/(static|media)/|\.(json|api)/?$'
;! lists_routes = true
;! root_setting = "ROOT_URLCONF"
;! resource_names = { list = "%s-list", create = "%s-list", retrieve = "%s-detail", update = "%s-detail", partial_update = "%s-detail", destroy = "%s-detail" }
;! head_is_get = true
;! extra_slash = "refused"
;! plain_characters = ":*(){"
;! converters = { language = '[a-z]{2}(?:-[\w-]+)?', str = '[^/]+', slug = '[-a-zA-Z0-9_]+', path = '.+', uuid = '[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}' }
;! [view_bases]
;! ModelViewSet = ["list", "create", "retrieve", "update", "partial_update", "destroy"]
;! ReadOnlyModelViewSet = ["list", "retrieve"]
;! ListModelMixin = ["list"]
;! CreateModelMixin = ["create"]
;! RetrieveModelMixin = ["retrieve"]
;! UpdateModelMixin = ["update", "partial_update"]
;! DestroyModelMixin = ["destroy"]
;! GenericViewSet = []
;! ViewSet = []
;! ViewSetMixin = []
;! GenericAPIView = []
;! APIView = []
;! object = []
;! [resources.viewset]
;! list = "GET /"
;! create = "POST /"
;! retrieve = "GET /<pk>/"
;! update = "PUT /<pk>/"
;! partial_update = "PATCH /<pk>/"
;! destroy = "DELETE /<pk>/"

$route = [(identifier) @_route (attribute attribute: (_) @_route)]
$included = [(string) @module (identifier) @mounted (attribute) @mounted (call) @mounted (list) @inside (binary_operator) @inside]
$include = (call function: [(identifier) @_include (attribute attribute: (_) @_include)]
  arguments: (argument_list . [$included (tuple . $included)]))

((call function: $route arguments: (argument_list . (_) @path . $include)) @mount
  (#any-of? @_route "path" "re_path" "url") (#eq? @_include "include"))
((call function: $route arguments: (argument_list . (_) @path . (attribute attribute: (_) @_urls) @mounted)) @mount
  (#any-of? @_route "path" "re_path" "url") (#eq? @_urls "urls"))
((call function: $route arguments: (argument_list . [(string) (concatenated_string) (binary_operator) (identifier)] @path
  . [(identifier) (attribute) (call) (lambda)] @handler)) @endpoint (#any-of? @_route "path" "re_path" "url"))
; A computed path, where a list shows that the call is a route.
((list (call function: (identifier) @_route arguments: (argument_list . [(attribute) (call) (subscript) (conditional_expression)] @path
  . [(identifier) (attribute) (call) (lambda)] @handler)) @endpoint) (#any-of? @_route "path" "re_path" "url"))
((call function: $route arguments: (argument_list . (string) @path (keyword_argument name: (_) @_view value: (_) @handler)))
  @endpoint (#any-of? @_route "path" "re_path" "url") (#eq? @_view "view"))
; `path(route=…, view=…)`
$keyed = (keyword_argument name: (_) @_key value: (_) @path)
((call function: $route arguments: (argument_list $keyed (keyword_argument name: (_) @_view value: $include))) @mount
  (#any-of? @_route "path" "re_path" "url") (#any-of? @_key "route" "regex") (#eq? @_view "view") (#eq? @_include "include"))
((call function: $route arguments: (argument_list $keyed (keyword_argument name: (_) @_view value: (_) @handler))) @endpoint
  (#any-of? @_route "path" "re_path" "url") (#any-of? @_key "route" "regex") (#eq? @_view "view"))
((call function: $route) @option (#any-of? @_route "re_path" "url") (#set! regex))
((call arguments: (argument_list (keyword_argument name: (_) @_key value: (_) @route_name))) @option (#eq? @_key "name"))
((call function: $route arguments: (argument_list . (_) . (_) . [(dictionary) (none)] . (string) @route_name)) @option
  (#any-of? @_route "path" "re_path" "url"))

; Without the prefix, a URL is served or redirected.
((call function: $route arguments: (_) @inside) @mount (#eq? @_route "i18n_patterns") (#set! path "<language:language>/|"))

; Namespaces
((module (expression_statement (assignment left: (_) @_setting right: (_) @file_name_prefix))) (#eq? @_setting "app_name"))
((call arguments: (argument_list . (_) . (call function: $route arguments: [
  (argument_list . (tuple . (_) . (string) @name_alias))
  (argument_list . (_) . (string) @name_alias)
]))) @option (#eq? @_route "include"))
((call arguments: (argument_list . (_) . (call arguments: (argument_list (keyword_argument name: (_) @_key value: (_) @name_alias)))))
  @option (#eq? @_key "namespace"))

; Django REST framework
$prefix = [(string) @path (identifier) @path (attribute) @path (keyword_argument value: (string) @path)]
$viewset = [(identifier) @handler (attribute) @handler (keyword_argument value: [(identifier) (attribute)] @handler)]
((call function: (attribute object: (_) @router attribute: (_) @_register)
  arguments: (argument_list . $prefix . $viewset)) @endpoint
  (#eq? @_register "register") (#set! resources viewset) (#set! if_router))
((call function: (attribute object: (_) @_router)) @option (#match? @_router "(?i)router") (#set! surely))
((call function: (attribute attribute: (_) @_register) arguments: (argument_list . (string) . (_) @_view)) @option
  (#eq? @_register "register") (#match? @_view "(?i)viewset$") (#set! surely))
((call function: $route) @group (#match? @_route "(Default|Simple)Router$"))
; drf-nested-routers
((call function: $route arguments: (argument_list . (_) @router . (string) @path)) @group
  (#match? @_route "^Nested\\w*Router$") (#set! nested "/<%s_pk>/") (#set! inherits_path))
((call function: $route arguments: (argument_list (keyword_argument name: (_) @_key value: (_) @parameter))) @option
  (#match? @_route "^Nested\\w*Router$") (#eq? @_key "lookup"))
((call function: (attribute attribute: (_) @_register)) @option (#eq? @_register "register") (#set! mounts_handler))
((call arguments: (argument_list (keyword_argument name: (_) @_key value: (_) @base_name))) @option (#eq? @_key "basename"))
((call function: (attribute attribute: (_) @_register) arguments: (argument_list . (_) . (_) . (string) @base_name)) @option
  (#eq? @_register "register"))

$argument = (keyword_argument name: (_) @_key value: (_) @_value)
((decorated_definition (decorator (call function: $route) @endpoint) definition: (function_definition name: (_) @declared))
  (#eq? @_route "action") (#match? @endpoint "detail|methods|\\[")
  (#set! method GET) (#set! unmounted "${viewset}") (#set! named_by_action))
((decorator (call arguments: (argument_list $argument)) @option)
  (#eq? @_key "detail") (#eq? @_value "True") (#set! template "/<pk>/%s/"))
((decorator (call arguments: (argument_list $argument)) @option) (#eq? @_key "detail") (#set! template "/%s/"))
((decorator (call arguments: (argument_list (keyword_argument name: (_) @_key value: (_) @path))) @option) (#eq? @_key "url_path"))
((decorator (call arguments: (argument_list (keyword_argument name: (_) @_key value: (_) @route_name))) @option) (#eq? @_key "url_name"))
((decorator (call arguments: (argument_list (keyword_argument name: (_) @_key value: (_) @method))) @option) (#eq? @_key "methods"))
(decorator (call arguments: (argument_list . (list) @method)) @option)

((module (expression_statement (assignment left: (_) @_setting right: (_) @middleware))) (#eq? @_setting "MIDDLEWARE") (#set! everywhere))
