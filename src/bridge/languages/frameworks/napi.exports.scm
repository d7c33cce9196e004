;! name = "napi-rs"
;! languages = ["rust"]
;! signs = ["napi"]
;! users = ["javascript"]
;! spelling = "{camel}"
;! entrance = "exported to JavaScript"

((attribute_item) @export (#match? @export "[\\[:, ]napi\\s*[(\\])]"))
(((attribute_item) @_mark . [(attribute_item) (line_comment)]* .
  (struct_item body: (field_declaration_list (field_declaration (visibility_modifier) name: (_) @export))))
  (#match? @_mark "[\\[:, ]napi\\s*[(\\])]"))

((token_tree (identifier) @_key . (string_literal) @as) @detail (#eq? @_key "js_name"))
((attribute (token_tree (identifier) @_key)) @detail (#eq? @_key "constructor") (#set! form constructor))
((attribute (token_tree (identifier) @_key)) @detail (#eq? @_key "getter") (#set! form read) (#set! prefix "get_"))
((attribute (token_tree (identifier) @_key)) @detail (#eq? @_key "setter") (#set! form write) (#set! prefix "set_"))
