;! grammar = "tree_sitter_html"
;! include = ["markup"]
;! interpolation = "{"
;! script = '(?m)^((?:import|export)\b.*(?:\n.*\S.*)*)'
;! script_language = "javascript"
;! quoted = '(?ms)\A---\n.*?\n---|^[ \t]*(```+|~~~+).*?(?:^[ \t]*\1|\Z)|`[^`\n]*`|\\[{<]'
