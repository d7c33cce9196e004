;! grammar = "tree_sitter_java"
;! details = "java"
;! tests = { marks = '\w*Test|TestFactory|TestTemplate|Property|Theory' }
;! [wrappers]
;! generic_type = "0"
;! scoped_type_identifier = "-1"
;! scoped_identifier = "name"
;! field_access = "field"

; Declarations

[(class_declaration name: (_) @name body: (_) @body) (record_declaration name: (_) @name body: (_) @body)] @define.class
(interface_declaration name: (_) @name body: (_) @body) @define.interface
(annotation_type_declaration name: (_) @name body: (_) @body) @define.interface
(enum_declaration name: (_) @name body: (_) @body) @define.enum
((method_declaration name: (_) @name parameters: (_) @parameters body: (_)? @body) @define.method (#set! distinct))
(annotation_type_element_declaration name: (_) @name) @define.method
((constructor_declaration name: (_) @name parameters: (_) @parameters body: (_) @body) @define.constructor (#set! distinct))
((compact_constructor_declaration name: (_) @name body: (_) @body) @define.constructor (#set! distinct))

(enum_constant name: (_) @name body: (_)? @body) @define.constant
(constant_declaration declarator: (variable_declarator name: (_) @name)) @define.constant
(field_declaration (modifiers "static" "final") declarator: (variable_declarator name: (_) @name)) @define.constant
(field_declaration declarator: (variable_declarator name: (_) @name)) @define.field
(record_declaration parameters: (formal_parameters (formal_parameter name: (_) @name) @define.field))

((object_creation_expression type: (_) @base (class_body)) @scope (#set! type) (#set! distinct))
(superclass (_) @base)
[(super_interfaces (type_list (_) @base)) (extends_interfaces (type_list (_) @base))]
[(marker_annotation) (annotation)] @decorator

; Parameters

(formal_parameter name: (_) @parameter.name) @parameter
((spread_parameter) @parameter (#set! role rest))

; Calls

(method_invocation object: (_)? @receiver name: (_) @call arguments: (_) @arguments)
(explicit_constructor_invocation constructor: (_) @call arguments: (_) @arguments)
((object_creation_expression type: (_) @call arguments: (_) @arguments) (#set! form new))
([(marker_annotation name: (_) @call) (annotation name: (_) @call)] (#set! form decorator) (#set! open))

; Everything else

[(import_declaration) (package_declaration)] @import
((import_declaration (_) @module . (asterisk)) (#set! imported "*"))
(import_declaration (scoped_identifier scope: (_) @module name: (_) @imported) .)

[(line_comment) (block_comment)] @comment
[(string_literal) (character_literal)] @prose
(type_identifier) @type

(assignment_expression left: [(identifier) (field_access)] @write) @given
(update_expression [(identifier) (field_access)] @write)
(local_variable_declaration declarator: (variable_declarator name: (_) @write) @given)
