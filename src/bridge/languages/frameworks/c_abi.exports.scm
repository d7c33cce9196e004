;! name = "the C ABI"
;! languages = ["c", "cpp"]
;! signs = ["import C", "extern C", "ctypes", "cffi"]
;! every_function = true
;! users = ["go", "rust", "python"]
;! user_signs = ["import C", "extern C", "ctypes", "cffi"]
;! declared_by_users = true
;! receivers = 'C$|.*(CDLL|PyDLL|LoadLibrary|dlopen)\('
