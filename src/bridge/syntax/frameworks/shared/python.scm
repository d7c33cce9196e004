(function_definition name: (_) @name) @scope
(lambda) @scope
(assignment left: [(identifier) (attribute)] @binding right: (_) @value)
(parameters [(identifier) @binding (typed_parameter . (identifier) @binding)])
(class_definition name: (_) @name) @scope
