;! name = "nextjs"
;! languages = ["javascript", "typescript"]
;! shared = "ecmascript"
;! words = []
;! hint = 'export'
;! dependency = "next"
;! files = ['(?:src/)?app(?P<route>(?:/[^_/][^/]*)*)/(?:route|page)\.[cm]?[jt]sx?', '(?:src/)?pages(?P<route>(?:/[^_/][^/]*?)+?)(?<!\.d)\.[jt]sx?']
;! rewrites = [['/\([^/]*\)(?=/|$)|/@[^/]*|/index$', ''], ['\[\[\.\.\.(\w+)\]\]', '*\1?'], ['\[\.\.\.(\w+)\]', '*\1'], ['\[([^\]]+)\]', ':\1']]
;! head_is_get = true
;! leftmost_wins = true
;! url_rewrites = [['(?<=/[:*])[\w-]+', 'name'], ['/\*name$', '/:first/*'], ['\*name\?', '*']]

$function = [(arrow_function) (function_expression) (call_expression) (identifier) (member_expression)]

((export_statement declaration: (function_declaration name: (_) @declared @method)) @endpoint
  (#any-of? @method "GET" "POST" "PUT" "PATCH" "DELETE" "HEAD" "OPTIONS"))
((export_statement declaration: (lexical_declaration (variable_declarator name: (identifier) @declared @method) @endpoint))
  (#any-of? @method "GET" "POST" "PUT" "PATCH" "DELETE" "HEAD" "OPTIONS"))
((export_specifier name: (_) @handler alias: (_) @method) @endpoint
  (#any-of? @method "GET" "POST" "PUT" "PATCH" "DELETE" "HEAD" "OPTIONS"))
((export_specifier name: (_) @handler @method !alias) @endpoint
  (#any-of? @method "GET" "POST" "PUT" "PATCH" "DELETE" "HEAD" "OPTIONS"))
(export_statement "default" declaration: (function_declaration name: (_) @declared)) @endpoint
(export_statement "default" value: $function @handler) @endpoint
