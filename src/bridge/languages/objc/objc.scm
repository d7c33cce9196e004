;! grammar = "tree_sitter_objc"
;! include = ["preprocessed"]

; Declarations. A method is named by the first word of its selector, and told from its namesakes by the second.

([(class_interface . (identifier) @owner category: (_)) (class_implementation . (identifier) @owner category: (_))] @scope
  (#set! type))
(class_implementation . (identifier) @name !category) @define.class
((class_interface . (identifier) @name !category) @define.class (#set! stub))
((protocol_declaration . (identifier) @name) @define.interface (#set! variant protocol))
(method_definition (method_type) . (identifier) @name . (method_parameter) . (identifier) @variant (compound_statement) @body)
  @define.method
(method_definition (method_type) . (identifier) @name (compound_statement) @body) @define.method
(protocol_declaration (method_declaration (method_type) . (identifier) @name) @define.method (#set! distinct))
((method_declaration (method_type) . (identifier) @name . (method_parameter) . (identifier) @variant) @define.method (#set! stub))
((method_declaration (method_type) . (identifier) @name) @define.method (#set! stub))
(property_declaration (struct_declaration (struct_declarator (_) @name))) @define.property
((block_literal) @scope (#set! function))

(class_interface superclass: (_) @base)
(class_interface (parameterized_arguments (type_name (type_identifier) @base)))
(protocol_reference_list (identifier) @base)

; Parameters and calls

((variadic_parameter) @parameter (#set! role rest))
((message_expression receiver: (_) @receiver . method: (identifier) @call) (#set! open))
