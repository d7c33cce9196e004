;! grammar = "tree_sitter_javascript"
;! include = ["ecmascript", "jsx"]

; CommonJS

((assignment_expression left: (member_expression object: (_) @_exports property: (_) @name) right: $function) @define.function (#any-of? @_exports "exports" "module.exports") (#set! global))
((assignment_expression left: (member_expression object: (_) @_exports property: (_) @name) right: (class body: (_) @body))
  @define.class (#any-of? @_exports "exports" "module.exports") (#set! global))
((assignment_expression left: (member_expression) @_exports
  right: (function_expression name: (_) @name parameters: (_) @parameters body: (_) @body)) @define.function
  (#eq? @_exports "module.exports") (#set! global))
((assignment_expression left: (member_expression property: (_) @name) @_exports right: $function) @define.function (#eq? @_exports "module.exports") (#set! name default) (#set! global))
((assignment_expression left: (member_expression) @_exports right: (object [
  (method_definition name: (_) @name parameters: (_) @parameters body: (_) @body)
  (pair key: (_) @name value: $function)
] @define.function)) (#eq? @_exports "module.exports") (#set! global))

((assignment_expression left: (member_expression property: (_) @alias) @_exports
  right: [(identifier) @target (function_expression name: (_) @target) (class name: (_) @target)])
  (#eq? @_exports "module.exports") (#set! alias default))
((assignment_expression left: (member_expression) @_exports
  right: (object (pair key: (property_identifier) @alias value: $target)))
  (#eq? @_exports "module.exports"))
((assignment_expression left: (member_expression object: (_) @_exports property: (_) @alias)
  right: $target)
  (#any-of? @_exports "exports" "module.exports"))

; Members that an assignment declares

((assignment_expression
  left: (member_expression object: (member_expression object: (_) @owner property: (_) @_prototype) property: (_) @name)
  right: $function) @define.method (#eq? @_prototype "prototype"))
; `request.onload = …` and `ref.current = …` in a function fill a slot that is already there.
((assignment_expression left: (member_expression object: $path @owner property: (_) @name) right: $function) @define.method
  (#not-match? @owner "^this[.]|[(\\[]") (#not-match? @name "^(on[a-z]+|current)$"))
((assignment_expression left: (member_expression object: $path @owner property: (_) @name) right: $function) @define.method
  (#not-match? @owner "^this[.]|[(\\[]") (#set! outside_functions))
((assignment_expression left: (member_expression object: (_) @owner property: (_) @_prototype) right: (object)) @scope
  (#eq? @_prototype "prototype"))
((assignment_expression left: (member_expression object: (this) property: (_) @name)) @define.field
  (#set! member) (#set! assigns))

; Classes

(field_definition "static"? @variant property: (_) @name value: $function) @define.method
(field_definition "static"? @variant property: (_) @name) @define.field
(class_heritage [(identifier) @base (member_expression property: (_) @base)])

; Parameters

((formal_parameters (identifier) @parameter) (#set! bare))
(formal_parameters [(object_pattern) (array_pattern)] @parameter)
((assignment_pattern left: [(identifier) @parameter.name (object_pattern) (array_pattern)]) @parameter (#set! optional))
((rest_pattern) @parameter (#set! role rest))
