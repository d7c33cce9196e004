; What Vue and Svelte share: markup around scripts, with expressions in it that are read as tokens.
;! token_prose = '''(?:'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*")'''
;! keywords = ["as", "async", "await", "each", "function", "key", "of", "then", "typeof"]

((script_element (start_tag) @_tag (raw_text) @embedded @code) (#match? @_tag "lang=.?(ts|typescript)\\b")
  (#set! language typescript))
((script_element (start_tag) @_tag (raw_text) @embedded @code) (#match? @_tag "lang=.?tsx") (#set! language tsx))
((script_element (start_tag) @_tag (raw_text) @embedded @code) (#not-match? @_tag "lang=.?(ts|typescript)")
  (#set! language javascript))

(([(start_tag (tag_name) @call) (self_closing_tag (tag_name) @call)]) (#match? @call "^[A-Z]") (#set! form element) (#set! open))
((tag_name) @code (#match? @code "^[A-Z]"))
