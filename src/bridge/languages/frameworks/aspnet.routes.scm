;! name = "asp.net"
;! languages = ["csharp"]
;! shared = "csharp"
;! ignores_case = true
;! words = [
;!   "Route", "HttpGet", "HttpPost", "HttpPut", "HttpPatch", "HttpDelete",
;!   "MapGet", "MapPost", "MapPut", "MapPatch", "MapDelete", "MapMethods", "MapGroup",
;! ]

$attribute = (attribute_list (attribute name: (_) @_name (attribute_argument_list . (attribute_argument !name . (_) @path .))))
$named = (member_access_expression expression: (_) @router name: (_) @_name)

((class_declaration $attribute name: (_) @class body: (_) @inside) @mount (#any-of? @_name "Route" "RoutePrefix"))
; `[HttpGet("a")]` is a route by itself. `[HttpGet]` takes the path of a `[Route("a")]` beside it.
((method_declaration
  (attribute_list (attribute name: (_) @method (attribute_argument_list . (attribute_argument !name . (_) @path .))) @endpoint)
  name: (_) @declared) (#match? @method "^Http(Get|Post|Put|Patch|Delete|Head|Options)$") (#set! absolute))
((method_declaration $attribute name: (_) @declared) @endpoint (#eq? @_name "Route") (#set! absolute))
((method_declaration (attribute_list (attribute name: (_) @method) @_whole) name: (_) @declared) @endpoint
  (#match? @_whole "^Http(Get|Post|Put|Patch|Delete|Head|Options)($|\\(\\s*(\\)|\\w+\\s*=))") (#set! absolute))
(class_declaration name: (_) @class body: (_ [(method_declaration) @option (method_declaration (attribute_list (attribute) @option))]))

; Minimal APIs
((invocation_expression function: (member_access_expression expression: (_) @router name: (_) @method)
  arguments: (argument_list . (argument (_) @path) . (argument (_) @handler) .)) @endpoint
  (#match? @method "^Map(Get|Post|Put|Patch|Delete)$"))
((invocation_expression function: $named
  arguments: (argument_list . (argument (_) @path) . (argument) @method . (argument (_) @handler) .)) @endpoint
  (#eq? @_name "MapMethods"))
((invocation_expression function: $named arguments: (argument_list . (argument (_) @path))) @group (#eq? @_name "MapGroup"))
((invocation_expression function: (member_access_expression expression: (_) @router name: (_) @receives)) @passing
  (#match? @receives "^Map"))
(invocation_expression function: (_) @receives arguments: (argument_list (argument (identifier) @router))) @passing
((parameter type: (_) @_type name: (_) @typed) (#any-of? @_type "RouteGroupBuilder" "IEndpointRouteBuilder"))
