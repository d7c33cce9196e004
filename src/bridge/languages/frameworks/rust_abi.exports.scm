;! name = 'extern "C"'
;! languages = ["rust"]
;! signs = ["no_mangle", "export_name"]
;! users = ["c", "go", "python"]
;! declared_by_users = true
;! receivers = 'C$|.*(CDLL|PyDLL|LoadLibrary|dlopen)\('
;! entrance = "exported to C"

((attribute_item) @export (#match? @export "\\b(no_mangle|export_name)\\b"))
((attribute (identifier) @_key value: (string_literal) @as) @detail (#eq? @_key "export_name"))
((token_tree (identifier) @_key . (string_literal) @as) @detail (#eq? @_key "export_name"))
