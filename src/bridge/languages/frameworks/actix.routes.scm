;! name = "actix"
;! languages = ["rust"]
;! shared = "rust"
;! signs = ["actix_web"]
;! words = ["actix_web", "web", "ServiceConfig"]
;! keeps_trailing_slash = true

$named = (field_expression value: (_) @router field: (_) @_name)
$to = (call_expression function: (field_expression value: (_) @method field: (_) @_to) arguments: (arguments . (_) @handler))
$attribute = (attribute_item (attribute [(identifier) @method (scoped_identifier name: (_) @method)]
  arguments: (token_tree . (string_literal) @path)) @endpoint)

(($attribute . [(attribute_item) (line_comment)]* . (function_item name: (_) @declared))
  (#any-of? @method "get" "post" "put" "patch" "delete" "head" "options" "trace" "connect" "route"))
((attribute arguments: (token_tree (identifier) @_key . (string_literal) @method)) @option (#eq? @_key "method"))

((call_expression function: $named arguments: [(arguments . (_) @path . $to) (arguments . $to)]) @endpoint
  (#eq? @_name "route") (#eq? @_to "to"))
((call_expression function: (field_expression value: (_) @router field: (_) @method) arguments: (arguments . (_) @handler .)) @endpoint
  (#any-of? @method "to" "get" "post" "put" "patch" "delete" "head") (#set! if_router))

((call_expression function: [(identifier) @_make (scoped_identifier name: (_) @_make)] arguments: (arguments . [
  (string_literal) @path (identifier) @path (array_expression (_) @path)
] .)) @group (#any-of? @_make "scope" "resource"))
((call_expression function: $named arguments: (arguments . [(identifier) @mounted (scoped_identifier) @mounted
  (call_expression) @mounted (closure_expression) @inside (tuple_expression (_) @mounted)])) @mount
  (#any-of? @_name "service" "configure"))
