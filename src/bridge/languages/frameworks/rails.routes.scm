;! name = "rails"
;! languages = ["ruby"]
;! words = ["draw", "resources", "namespace"]
;! hint = 'routes\.(draw|append|prepend)|(?m:^(resources|namespace|scope) .*(?:\n.*){0,20}?\n *(resources|get|post) )'
;! controller_suffix = "Controller"
;! head_is_get = true
;! [resources.many]
;! index = "GET "
;! create = "POST "
;! new = "GET /new"
;! edit = "GET /:id/edit"
;! show = "GET /:id"
;! update = "PATCH,PUT /:id"
;! destroy = "DELETE /:id"
;! [resources.one]
;! create = "POST "
;! new = "GET /new"
;! edit = "GET /edit"
;! show = "GET "
;! update = "PATCH,PUT "
;! destroy = "DELETE "

$text = [(string) (simple_symbol)]
$option = (pair key: (_) @_key value: $text @_value)

((call !receiver method: (_) @method arguments: (argument_list . [$text @path (pair key: (string) @path value: $text @action)])) @endpoint
  (#any-of? @method "get" "post" "put" "patch" "delete" "options" "match"))
((call !receiver method: (_) @_root arguments: (argument_list . [(string) @action (pair)])) @endpoint
  (#eq? @_root "root") (#set! method GET))
((call !receiver method: (_) @_name arguments: (argument_list (simple_symbol) @path) block: (_)? @inside) @endpoint
  (#eq? @_name "resources") (#set! resources many) (#set! nested "/:%s_id"))
((call !receiver method: (_) @_name arguments: (argument_list (simple_symbol) @path) block: (_)? @inside) @endpoint
  (#eq? @_name "resource") (#set! resources one) (#set! plural))

((call !receiver method: (_) @_name arguments: (argument_list . $text @path @namespace) block: (_) @inside) @mount
  (#eq? @_name "namespace"))
((call !receiver method: (_) @_name arguments: (argument_list . [$text @path (pair)]) block: (_) @inside) @mount (#eq? @_name "scope"))
((call !receiver method: (_) @_name arguments: (argument_list . $text @controller) block: (_) @inside) @mount (#eq? @_name "controller"))
((call !receiver method: (_) @_name block: (_) @inside) @mount (#eq? @_name "member") (#set! for_parameter "/:id"))
((call !receiver method: (_) @_name block: (_) @inside) @mount (#eq? @_name "collection") (#set! for_parameter ""))
((call !receiver method: (_) @_name arguments: (argument_list . $text @module .)) @mount (#eq? @_name "draw"))

((call arguments: (argument_list (pair key: (_) @_key value: $text @action))) @option (#match? @_key "^:?(to|action)$"))
((call arguments: (argument_list (pair key: (_) @_key value: (call) @handler))) @option (#match? @_key "^:?to$|^['\"]"))
((call arguments: (argument_list (pair key: (_) @_key value: $text @controller))) @option (#match? @_key "^:?controller$"))
((call arguments: (argument_list (pair key: (_) @_key value: $text @namespace))) @option (#match? @_key "^:?module$"))
((call arguments: (argument_list (pair key: (_) @_key value: $text @path.override))) @option (#match? @_key "^:?path$"))
((call arguments: (argument_list (pair key: (_) @_key value: (_) @method))) @option (#match? @_key "^:?via$"))
((call arguments: (argument_list (pair key: (_) @_key value: (_) @only))) @option (#match? @_key "^:?only$"))
((call arguments: (argument_list (pair key: (_) @_key value: (_) @except))) @option (#match? @_key "^:?except$"))
((call arguments: (argument_list $option)) @option (#match? @_key "^:?on$") (#eq? @_value ":member") (#set! for_parameter "/:id"))
((call arguments: (argument_list $option)) @option (#match? @_key "^:?on$") (#eq? @_value ":collection") (#set! for_parameter ""))
