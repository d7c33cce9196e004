;! grammar = "tree_sitter_scala"
;! [wrappers]
;! field_expression = "field"
;! generic_function = "function"
;! generic_type = "type"
;! stable_type_identifier = "-1"

; Declarations

(class_definition name: (_) @name body: (_)? @body) @define.class
(object_definition name: (_) @name body: (_)? @body) @define.class
(trait_definition name: (_) @name body: (_)? @body) @define.trait
(enum_definition name: (_) @name body: (_) @body) @define.enum
(type_definition name: (_) @name) @define.type
((function_definition name: (_) @name body: (_) @body) @define.function (#set! distinct))
((function_declaration name: (_) @name) @define.function (#set! distinct))
[(simple_enum_case name: (_) @name) (full_enum_case name: (_) @name)] @define.constant
(class_parameter ["val" "var"] name: (_) @name) @define.field
(class_definition "case" class_parameters: (class_parameters (class_parameter name: (_) @name) @define.field))
[
  (val_definition pattern: (identifier) @name)
  (var_definition pattern: (identifier) @name)
  (val_declaration name: (_) @name)
  (var_declaration name: (_) @name)
] @define.variable

([(block) (lambda_expression) (case_block)] @scope (#set! function))
((instance_expression (template_body)) @scope (#set! type) (#set! distinct))
(extends_clause [(type_identifier) (generic_type) (stable_type_identifier)] @base)
(annotation) @decorator

; Calls

(call_expression function: (_) @call arguments: (arguments) @arguments)
((call_expression function: (_) @call) (#set! open))
((infix_expression left: (_) @receiver operator: (identifier) @call) (#set! open))
((instance_expression . [(type_identifier) (generic_type) (stable_type_identifier)] @call) (#set! form new) (#set! open))
((extends_clause . (_) @call . (arguments)) (#set! form new) (#set! open))
((annotation name: (_) @call) (#set! form decorator) (#set! open))
(arguments (assignment_expression left: (identifier) @keyword))

; Everything else

[(import_declaration) (package_identifier)] @import
((import_declaration . (identifier) @module (identifier)? @module . (namespace_wildcard)) (#set! imported "*"))
(import_declaration . (identifier) @module (identifier)? @module .
  (namespace_selectors [(identifier) @imported (_ name: (_) @imported alias: (identifier) @alias)]))
(import_declaration . (identifier) @module (identifier) @module .)

[(comment) (block_comment)] @comment
[(string) (interpolated_string) (character_literal)] @prose
(interpolation) @code
(type_identifier) @type
(block (assignment_expression left: [(identifier) (field_expression)] @write))
