;! name = "nuxt"
;! languages = ["javascript", "typescript"]
;! shared = "ecmascript"
;! words = []
;! hint = 'export'
;! dependency = "nuxt"
;! files = ['(?:src/)?server(?:/routes|(?=/api/))(?P<route>/.+?)(?:\.(?P<method>get|post|put|patch|delete|head|options))?\.m?[jt]s']
;! rewrites = [['/\([^/]*\)(?=/|$)|/index$', ''], ['\[\.\.\.(\w*)\]', '*\1'], ['\[([^\]]+)\]', ':\1']]

(export_statement "default" declaration: (function_declaration name: (_) @declared)) @endpoint
(export_statement "default" value: (_) @handler) @endpoint
