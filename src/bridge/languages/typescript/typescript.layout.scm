(type_identifier) @name
(nested_type_identifier name: (_) @label)
[(interface_declaration) (type_alias_declaration) (abstract_class_declaration) (function_signature) (method_signature)
 (abstract_method_signature) (function_type) (constructor_type) (call_signature) (construct_signature) (index_signature)] @scope
[(interface_declaration name: (_) @outer @binding) (type_alias_declaration name: (_) @outer @binding)
 (abstract_class_declaration name: (_) @outer @binding) (function_signature name: (_) @outer @binding)]
[(enum_declaration name: (_) @binding) (internal_module name: (identifier) @binding) (type_parameter name: (_) @binding)]
[(required_parameter pattern: (identifier) @binding) (optional_parameter pattern: (identifier) @binding) (index_signature name: (_) @binding)]
[(interface_declaration) (type_alias_declaration) (type_annotation) (type_arguments) (type_parameters) (implements_clause)] @later
(enum_body (_) @counted . (comment)* . (property_identifier))
(import_require_clause source: (_) @module)
