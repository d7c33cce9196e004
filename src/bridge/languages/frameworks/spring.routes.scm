;! name = "spring"
;! languages = ["java"]
;! signs = ["springframework", "RestController", "Controller", "RequestMapping"]
;! words = ["RequestMapping", "GetMapping", "PostMapping", "PutMapping", "PatchMapping", "DeleteMapping"]
;! keeps_trailing_slash = true

$text = [(string_literal) (identifier) (field_access) (binary_expression)]
$path = [$text @path (element_value_array_initializer $text @path)]
$prefix = (modifiers (annotation name: (_) @_mapping) @mount)

([(class_declaration $prefix body: (_) @inside) (interface_declaration $prefix body: (_) @inside)] (#eq? @_mapping "RequestMapping"))
((method_declaration (modifiers [(annotation name: (_) @method) (marker_annotation name: (_) @method)] @endpoint) name: (_) @declared)
  (#match? @method "^(Request|Get|Post|Put|Patch|Delete)Mapping$"))
(annotation arguments: (annotation_argument_list $path)) @option
((annotation arguments: (annotation_argument_list (element_value_pair key: (_) @_key value: $path))) @option
  (#any-of? @_key "value" "path"))
((annotation arguments: (annotation_argument_list (element_value_pair key: (_) @_key value: (_) @method))) @option
  (#eq? @_key "method"))
