;! grammar = "tree_sitter_html"
;! include = ["markup"]
;! interpolation = "{"
;! script = '(?s)\A\s*---[ \t]*\n(.*?)\n---'
;! script_language = "typescript"
