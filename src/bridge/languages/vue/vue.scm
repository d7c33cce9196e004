;! grammar = "tree_sitter_html"
;! include = ["markup"]
;! interpolation = "{{"

((attribute (attribute_name) @_directive (quoted_attribute_value (attribute_value) @tokens)) (#match? @_directive "^([:@#]|v-)"))

; `<base-button>` is the component `BaseButton`.
(([(start_tag (tag_name) @call @code) (self_closing_tag (tag_name) @call @code)]) (#match? @call "^[a-z].*-")
  (#set! form element) (#set! open))
