;! name = "cgo"
;! languages = ["go"]
;! signs = ["import C"]
;! hint = '//export '
;! users = ["c", "rust", "python"]
;! declared_by_users = true
;! receivers = '.*(CDLL|PyDLL|LoadLibrary|dlopen)\('
;! entrance = "exported to C"

(((comment) @_mark . (comment)* . (function_declaration name: (_) @export)) (#match? @_mark "^//export "))
