;! name = "Tauri"
;! languages = ["rust"]
;! signs = ["tauri"]
;! hint = 'command\s*[(\]]'
;! users = ["javascript"]
;! by_name = false
;! askers = ["invoke", "TAURI_INVOKE"]
;! entrance = "a command"

((attribute_item) @export (#match? @export "^#\\[(tauri::)?command\\b"))
((token_tree (identifier) @_key . (string_literal) @as) @detail (#eq? @_key "rename"))
