;! grammar = "tree_sitter_html"
;! include = ["markup"]
;! interpolation = "{"
