;! name = "spring"
;! languages = ["java"]
;! signs = ["springframework", "RestController", "Controller", "RequestMapping"]
;! words = ["RequestMapping", "GetMapping", "PostMapping", "PutMapping", "PatchMapping", "DeleteMapping", "HttpExchange", "GetExchange", "PostExchange", "PutExchange", "PatchExchange", "DeleteExchange"]
;! keeps_trailing_slash = true
;! head_is_get = true
;! # Up to version 5 a last slash is ignored.
;! extra_slash = "doubted"
;! adds_slash = false
;! longest_wins = true
;! plain_characters = ":()<"
;! # One star stays inside a segment, and a last one may be empty.
;! url_rewrites = [['(?<=/)\*$', '{any:[^/]*}'], ['(?<!\*)\*(?!\*)(?![^{]*\})|(?<=/)\*(?=/)', '{any}']]

$text = [(string_literal) (identifier) (field_access) (binary_expression)]
$path = [$text @path (element_value_array_initializer $text @path)]
$prefix = (modifiers (annotation name: (_) @_mapping) @mount)

([(class_declaration $prefix body: (_) @inside) (interface_declaration $prefix body: (_) @inside)]
  (#any-of? @_mapping "RequestMapping" "HttpExchange" "FeignClient") (#set! shares_methods))
((method_declaration (modifiers [(annotation name: (_) @method) (marker_annotation name: (_) @method)] @endpoint) name: (_) @declared)
  (#match? @method "^(Request|Get|Post|Put|Patch|Delete|Http)(Mapping|Exchange)$"))
((annotation name: (_) @_name arguments: (annotation_argument_list $path)) @option (#not-eq? @_name "FeignClient"))
((annotation name: (_) @_name arguments: (annotation_argument_list (element_value_pair key: (_) @_key value: $path))) @option
  (#any-of? @_key "value" "url") (#not-eq? @_name "FeignClient"))
((annotation arguments: (annotation_argument_list (element_value_pair key: (_) @_key value: $path))) @option (#eq? @_key "path"))
((annotation arguments: (annotation_argument_list (element_value_pair key: (_) @_key value: (_) @method))) @option
  (#eq? @_key "method"))

; The methods of these interfaces send requests.
$marks = (modifiers [(annotation name: (_) @_mark) (marker_annotation name: (_) @_mark)])
((interface_declaration $marks body: (_) @client) (#eq? @_mark "FeignClient"))
((interface_declaration body: (_ (method_declaration $marks) @client)) (#match? @_mark "Exchange$"))
