;! name = "flask"
;! languages = ["python"]
;! shared = "python"
;! signs = ["flask", "quart"]
;! words = ["route", "get", "post", "put", "patch", "delete", "Blueprint", "register_blueprint", "add_url_rule", "before_request", "after_request", "errorhandler", "app_errorhandler", "before_app_request", "after_app_request"]
;! hint = '@(?!mock\.|unittest\.)[\w.]+\.(route|get|post|put|patch|delete)\(|Blueprint|register_blueprint|add_url_rule|\.(before|after)_(app_)?request|errorhandler\('
;! adapters = ["as_view"]
;! keeps_trailing_slash = true
;! class_views = true

$path = [(string) (identifier) (attribute) (binary_operator)]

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
((call arguments: (argument_list (keyword_argument name: (_) @_methods value: (_) @method))) @option (#eq? @_methods "methods"))
((call arguments: (argument_list (keyword_argument name: (_) @_view value: (call function: (attribute attribute: (_) @_as_view)))))
  @option (#eq? @_view "view_func") (#eq? @_as_view "as_view") (#set! any_method))

((call function: [(identifier) @_class (attribute attribute: (_) @_class)]) @group (#match? @_class "Blueprint$"))
((call function: (attribute object: (_) @router attribute: (_) @_register) arguments: (argument_list . (_) @mounted)) @mount
  (#eq? @_register "register_blueprint") (#set! replaces))
((call arguments: (argument_list (keyword_argument name: (_) @_prefix value: (_) @path))) @option (#eq? @_prefix "url_prefix"))
((call arguments: (argument_list (keyword_argument name: (_) @_name value: (_) @route_name))) @option (#eq? @_name "endpoint"))

$hook = (attribute object: (_) @router attribute: (_) @_hook)
((decorated_definition (decorator [$hook (call function: $hook)]) @middleware definition: (_ name: (_) @declared))
  (#match? @_hook "^((before|after|teardown)_(app_)?request|(app_)?errorhandler|(app_)?context_processor)$"))
((decorator [$hook (call function: $hook)]) @option (#match? @_hook "app_") (#set! everywhere))
