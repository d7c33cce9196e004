(function_definition name: (_) @name) @scope
(lambda) @scope
(assignment left: [(identifier) (attribute)] @binding right: (_) @value)
(parameters [(identifier) @binding (typed_parameter . (identifier) @binding)])
(class_definition name: (_) @name) @scope
; `app, router = FastAPI(), APIRouter()`
(assignment left: (pattern_list . (identifier) @binding) right: (expression_list . (_) @value))
(assignment left: (pattern_list . (_) . (identifier) @binding) right: (expression_list . (_) . (_) @value))
(assignment left: (pattern_list . (_) . (_) . (identifier) @binding) right: (expression_list . (_) . (_) . (_) @value))
(parameters [(default_parameter name: (_) @binding) (typed_default_parameter name: (_) @binding)])
$looped = [(identifier) @looped (pattern_list (identifier) @looped) (tuple_pattern (identifier) @looped)]
[(for_statement left: $looped) (for_in_clause left: $looped)]
