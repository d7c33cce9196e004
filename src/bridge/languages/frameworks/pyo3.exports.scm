;! name = "PyO3"
;! languages = ["rust"]
;! signs = ["pyfunction", "pyclass", "pymethods", "pymodule", "pyfn"]
;! users = ["python"]
;! entrance = "exported to Python"

$between = [(attribute_item) (line_comment) (block_comment)]*

((attribute_item) @export (#match? @export "\\b(pyfunction|pyclass|pyfn)\\b|\\bpyo3\\([^)]*\\b[gs]et\\b"))
(((attribute_item) @_mark . $between . (impl_item body: (declaration_list (function_item name: (_) @export))))
  (#match? @_mark "\\bpymethods\\b"))
(((attribute_item) @_mark . $between . (struct_item body: (field_declaration_list (field_declaration name: (_) @export))))
  (#match? @_mark "\\b[gs]et_all\\b"))
((attribute_item) @module (#match? @module "\\bpymodule\\b"))

((token_tree (identifier) @_key . (string_literal) @as) @detail (#eq? @_key "name"))
((attribute (identifier) @_mark) @detail (#eq? @_mark "new") (#set! form constructor))
((attribute (identifier) @_mark arguments: (token_tree . (_) @as .)) @detail (#any-of? @_mark "getter" "setter"))
((attribute (identifier) @_mark) @detail (#eq? @_mark "getter") (#set! form read) (#set! prefix "get_"))
((attribute (identifier) @_mark) @detail (#eq? @_mark "setter") (#set! form write) (#set! prefix "set_"))
