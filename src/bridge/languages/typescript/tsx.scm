;! grammar = "tree_sitter_typescript:language_tsx"
;! details = "ecmascript typescript"
;! include = ["typescript", "ecmascript", "jsx"]
