(package_declaration [(identifier) (scoped_identifier)] @package)

(method_reference . [(identifier) @built (type_identifier) @built (field_access field: (_) @built)] "new") @building

; JUnit
((annotation name: (_) @_reads arguments: (annotation_argument_list
  [(string_literal) @own_member (element_value_array_initializer (string_literal) @own_member)]))
  (#any-of? @_reads "MethodSource" "FieldSource" "EnabledIf" "DisabledIf"))

; Spring and Jakarta. A bean is asked for by its type, alone or in a list.
$plain = [(type_identifier) @injected (scoped_type_identifier (type_identifier) @injected .)]
$wanted = [$plain (generic_type (type_arguments $plain .)) (generic_type . (type_identifier) @injected)]
$marked = (modifiers [(marker_annotation name: (_) @_mark) (annotation name: (_) @_mark)])
$asking = (formal_parameters (formal_parameter type: $wanted) @asking)
((field_declaration $marked type: $wanted) @asking (#any-of? @_mark "Autowired" "Inject" "Resource"))
([(method_declaration $marked parameters: $asking) (constructor_declaration $marked parameters: $asking)]
  (#any-of? @_mark "Autowired" "Inject" "Bean" "Produces" "Provides"))
((class_declaration $marked body: (class_body (constructor_declaration parameters: $asking)))
  (#any-of? @_mark "Component" "Configuration" "Controller" "Repository" "RestController" "Service"))
((class_declaration $marked body: (class_body (field_declaration (modifiers "final") type: $wanted) @asking))
  (#any-of? @_mark "RequiredArgsConstructor" "AllArgsConstructor"))
((method_declaration $marked type: [(type_identifier) @provided_type (generic_type . (type_identifier) @provided_type)])
  (#any-of? @_mark "Bean" "Produces" "Provides"))
((annotation name: (_) @_mark arguments: (annotation_argument_list (string_literal) @provider_name))
  (#any-of? @_mark "Qualifier" "Named" "Bean" "Component" "Repository" "Service"))
((annotation name: (_) @_mark arguments: (annotation_argument_list
  (element_value_pair key: (_) @_key value: (string_literal) @provider_name)))
  (#any-of? @_mark "Resource" "Bean") (#any-of? @_key "name" "value"))
