; An element whose name is a single lower-case word is markup, not a component.

(([(jsx_opening_element name: (identifier) @call) (jsx_self_closing_element name: (identifier) @call)])
  (#not-match? @call "^[a-z]") (#set! form element) (#set! open))
(([
  (jsx_opening_element name: (member_expression object: (_) @receiver property: (_) @call))
  (jsx_self_closing_element name: (member_expression object: (_) @receiver property: (_) @call))
]) (#set! form element) (#set! open))
(([
  (jsx_opening_element name: (identifier) @prose)
  (jsx_closing_element name: (identifier) @prose)
  (jsx_self_closing_element name: (identifier) @prose)
]) (#match? @prose "^[a-z]"))
(jsx_text) @prose
