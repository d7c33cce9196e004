;! name = "laravel"
;! languages = ["php"]
;! shared = "php"
;! words = ["Route"]
;! hint = 'Route::'
;! adapters = ["class"]
;! file_prefixes = { "routes/api.php" = "api" }
;! resource_names = { index = "%s.index", create = "%s.create", store = "%s.store", show = "%s.show", edit = "%s.edit", update = "%s.update", destroy = "%s.destroy" }
;! head_is_get = true
;! [resources.web]
;! index = "GET "
;! create = "GET /create"
;! store = "POST "
;! show = "GET /{%s}"
;! edit = "GET /{%s}/edit"
;! update = "PUT,PATCH /{%s}"
;! destroy = "DELETE /{%s}"
;! [resources.api]
;! index = "GET "
;! store = "POST "
;! show = "GET /{%s}"
;! update = "PUT,PATCH /{%s}"
;! destroy = "DELETE /{%s}"

$text = [(string) (encapsed_string)]
$class = [(class_constant_access_expression . (_) @controller) $text @controller]
$served = [
  $text @action
  [(class_constant_access_expression) (anonymous_function) (arrow_function)] @handler
  (array_creation_expression . (array_element_initializer . (class_constant_access_expression) @handler)
    . (array_element_initializer . $text @action))
  (array_creation_expression (array_element_initializer . $text . $text @action))
]
$path = (argument [$text (binary_expression) (class_constant_access_expression)] @path)
$routes = (argument [(anonymous_function) @inside (arrow_function) @inside
  (function_call_expression arguments: (arguments . (argument $text @module))) (binary_expression right: $text @module)])

([
  (scoped_call_expression scope: (_) @router name: (_) @method arguments: (arguments . $path . (argument $served)))
  (member_call_expression object: (_) @router name: (_) @method arguments: (arguments . $path . (argument $served)))
] @endpoint (#match? @router "^\\\\?Route\\b|^\\$router") (#any-of? @method "get" "post" "put" "patch" "delete" "options" "any"))
((scoped_call_expression scope: (_) @router name: (_) @_name arguments: (arguments . (argument) @method . $path . (argument $served)))
  @endpoint (#eq? @router "Route") (#eq? @_name "match"))
((_ name: (_) @method arguments: (arguments (argument . (class_constant_access_expression) .) .)) @option
  (#any-of? @method "get" "post" "put" "patch" "delete" "options" "any" "match") (#set! action __invoke))

([
  (scoped_call_expression scope: (_) @router name: (_) @_name arguments: (arguments . $path . (argument $class)))
  (member_call_expression object: (_) @router name: (_) @_name arguments: (arguments . $path . (argument $class)))
] @endpoint (#any-of? @_name "resource" "apiResource") (#set! nested "/{%s}") (#set! named_by_path))
((_ name: (_) @_name arguments: (_)) @option (#eq? @_name "resource") (#set! resources web))
((_ name: (_) @_name arguments: (_)) @option (#eq? @_name "apiResource") (#set! resources api))
((member_call_expression object: (_) @option name: (_) @_name arguments: (_) @only) (#eq? @_name "only"))
((member_call_expression object: (_) @option name: (_) @_name arguments: (_) @except) (#eq? @_name "except"))
((_ name: (_) @_name arguments: (arguments (argument (array_creation_expression
  (array_element_initializer . $text @_key . (_) @only))))) @option (#match? @_name "esource$") (#match? @_key "^.only.$"))
((_ name: (_) @_name arguments: (arguments (argument (array_creation_expression
  (array_element_initializer . $text @_key . (_) @except))))) @option (#match? @_name "esource$") (#match? @_key "^.except.$"))

([
  (scoped_call_expression name: (_) @_name arguments: (arguments . $path))
  (member_call_expression object: (_) @router name: (_) @_name arguments: (arguments . $path))
] @group (#eq? @_name "prefix"))
([
  (scoped_call_expression name: (_) @_name arguments: (arguments . (argument $class)))
  (member_call_expression object: (_) @router name: (_) @_name arguments: (arguments . (argument $class)))
] @group (#eq? @_name "controller"))
([
  (scoped_call_expression name: (_) @_name arguments: (arguments $routes .))
  (member_call_expression object: (_) @router name: (_) @_name arguments: (arguments $routes .))
] @mount (#eq? @_name "group") (#set! replaces))
((_ name: (_) @_name arguments: (arguments . (argument (array_creation_expression
  (array_element_initializer . $text @_key . (_) @path))))) @option (#eq? @_name "group") (#match? @_key "^.prefix.$"))

; Names
$chained = [(_) @option (member_call_expression object: [(_) @option (member_call_expression object: (_) @option)])]
((member_call_expression object: $chained name: (_) @_name arguments: (arguments . (argument $text @route_name))) (#eq? @_name "name"))
([
  (scoped_call_expression name: (_) @_name arguments: (arguments . (argument $text @name_prefix)))
  (member_call_expression object: (_) @router name: (_) @_name arguments: (arguments . (argument $text @name_prefix)))
] @group (#any-of? @_name "name" "as"))
((_ name: (_) @_name arguments: (arguments . (argument (array_creation_expression
  (array_element_initializer . $text @_key . (_) @name_prefix))))) @option (#eq? @_name "group") (#match? @_key "^.as.$"))
