;! grammar = "tree_sitter_c"
;! details = "c"
;! include = ["preprocessed"]

((variadic_parameter) @parameter (#set! role rest))
