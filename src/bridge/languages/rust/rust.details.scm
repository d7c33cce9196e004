; `tax` in `mod tax;`
(mod_item name: (_) @file_module !body)

(attribute_item) @attribute
(source_file (inner_attribute_item) @file_attribute)

; serde pastes these strings into the code that it derives.
((attribute (identifier) @_serde arguments: (token_tree ["default" (identifier)] @_key . "=" . (string_literal) @code_path))
  (#eq? @_serde "serde")
  (#any-of? @_key "default" "serialize_with" "deserialize_with" "skip_serializing_if" "getter" "with" "from" "try_from" "into" "remote"))
