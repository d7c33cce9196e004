;! include = ["ecmascript"]

((variable_declarator name: (_) @target type: (_)? @annotation value: (_)? @value) @assignment (#set! declares))
((public_field_definition name: (_) @name type: (_)? @annotation value: (_)? @value) @assignment (#set! declares))
(abstract_class_declaration name: (_) @name body: (_) @body) @class
((required_parameter [(accessibility_modifier) "readonly"] pattern: (identifier) @name @value) @assignment (#set! field))
[(required_parameter pattern: (_) @target type: (_)? @annotation value: (_)? @default)
 (optional_parameter pattern: (_) @target type: (_)? @annotation value: (_)? @default)] @parameter
[(as_expression . (_) @value) (satisfies_expression . (_) @value) (non_null_expression (_) @value)
 (type_annotation (_) @value) (generic_type name: (_) @value)] @same
(union_type (_) @operand (_) @operand) @either
(nested_type_identifier module: (_) @value name: (_) @name) @member
((export_statement "=" (_) @value) @export (#set! name default))
