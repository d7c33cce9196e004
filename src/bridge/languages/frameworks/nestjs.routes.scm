;! name = "nestjs"
;! languages = ["typescript"]
;! signs = ["nestjs", "Controller"]
;! words = ["Controller", "setGlobalPrefix"]
;! ignores_case = true
;! head_is_get = true
;! extra_slash = "ignored"

$text = [(string) (template_string) (identifier) (member_expression) (binary_expression) (call_expression) (subscript_expression)]
$path = [$text @path (array $text @path)]
$controller = (decorator (call_expression function: (identifier) @_controller) @mount)

([
  (class_declaration $controller body: (_) @inside)
  (export_statement $controller declaration: (class_declaration body: (_) @inside))
] (#eq? @_controller "Controller"))
((class_body (decorator (call_expression function: (identifier) @method) @endpoint) . [(decorator) (comment)]* .
  (method_definition name: (_) @declared))
  (#any-of? @method "Get" "Post" "Put" "Patch" "Delete" "Head" "Options" "All" "Sse"))
(decorator (call_expression arguments: (arguments . $path)) @option)
((decorator (call_expression arguments: (arguments . (object (pair key: (_) @_key value: $path)))) @option) (#eq? @_key "path"))

((call_expression function: (member_expression property: (_) @_set) arguments: (arguments . (_) @path)) @mount
  (#eq? @_set "setGlobalPrefix") (#set! everywhere))
