; What C, C++ and Objective-C share. Their own files include this one.
;! preprocessed = true
;! headers = [".h", ".hh", ".hpp", ".hxx", ".ipp"]
;! token_prose = '''"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])+'|//.*|/\*.*?\*/'''
;! keywords = [
;!   "__asm__", "__attribute__", "__declspec", "alignof", "asm", "case", "char", "decltype", "defined", "do", "int", "long",
;!   "noexcept", "operator", "selector", "sizeof", "static_assert", "throw", "typeof", "unsigned", "void", "volatile",
;! ]
;!
;! # Macros that stand for attributes or for nothing, which the grammar takes for types and names.
;! hide = [
;!   '\b(?:class|struct)[ ]+([A-Z][A-Z0-9_]{2,})[ ]+\w+[ ]*(?:final\b|\{|:(?!:)|$)',
;!   '^([A-Z][A-Z0-9]*_[A-Z0-9_]+|__(?:BEGIN|END)_DECLS)[ ]*$(?!\n[\w*]+[ ]?\(|\n\s*[}\),])',
;!   '''(?x)^[ ]*(?:(?:static|inline|extern|friend|explicit|virtual|template[ ]?<[^<>\n]*>)[ ]+)*+
;!      ((?:[A-Z][A-Z0-9_]{2,}[ ]+)+)(?!(?:const|operator|and|or)\b[ ]*\W)
;!      (?=~|[A-Za-z_][\w:]*+(?:<|[ ]+[*&]*[A-Za-z_]|[ ]*[*&]+[ ]*[A-Za-z_]))''',
;!   '''(?x)^(?:\w+[ ]+){0,4}(?!(?:static|extern|inline|const|struct|enum|union|virtual|friend|constexpr|return)\b)
;!      \w*[a-z]\w*[ *]+([A-Z][A-Z0-9_]{2,})[ *]+\w+[ ]?\(''',
;!   '(?:\)|\bconst|\boverride|\bnoexcept)\s+([A-Z][A-Z0-9]*_[A-Z0-9_]+)\s*\{',
;!   '\b((?:\w*GUARDED_BY|\w*LOCKS_(?:REQUIRED|EXCLUDED))\([^()\n]*\))\s*[;{=]',
;! ]
;!
;! [wrappers]
;! pointer_declarator = "declarator"
;! array_declarator = "declarator"
;! function_declarator = "declarator"
;! init_declarator = "declarator"
;! parenthesized_declarator = "-1"
;! reference_declarator = "-1"
;! variadic_declarator = "-1"
;! attributed_declarator = "0"
;! qualified_identifier = "name"
;! nested_namespace_specifier = "-1"
;! template_function = "name"
;! template_method = "name"
;! template_type = "name"
;! dependent_name = "-1"
;! field_expression = "field"
;! pointer_expression = "argument"
;! parenthesized_expression = "0"

$signature = (function_declarator declarator: $function_name @name parameters: (_) @parameters)
$function_name = [(identifier) (parenthesized_declarator . (identifier) .)]
$function = [$signature (pointer_declarator declarator: [$signature (pointer_declarator declarator: $signature)])]
$static = (storage_class_specifier "static")

; Declarations

((function_definition $static declarator: $function body: (_) @body) @define.function (#set! local))
(function_definition declarator: $function body: (_) @body) @define.function
((declaration $static declarator: $function) @define.function (#set! local) (#set! stub) (#set! leaf) (#set! outside_functions))
((declaration declarator: $function) @define.function (#set! stub) (#set! leaf) (#set! outside_functions))
((function_definition body: (_) @body) @scope (#set! function))

((type_definition type: [(struct_specifier !name body: (_) @body) (union_specifier !name body: (_) @body)]
  . declarator: (type_identifier) @name) @define.struct (#set! variant type))
((type_definition type: (enum_specifier !name body: (_) @body) . declarator: (type_identifier) @name) @define.enum
  (#set! variant type))
((type_definition declarator: (_) @name) @define.type (#set! leaf) (#set! variant type))
([(struct_specifier name: (_) @name body: (_) @body) (union_specifier name: (_) @name body: (_) @body)] @define.struct
  (#set! variant type))
((enum_specifier name: (_) @name body: (_) @body) @define.enum (#set! variant type))
(enumerator name: (_) @name) @define.constant
((field_declaration declarator: (_) @name) @define.field (#set! leaf))
((declaration (storage_class_specifier "extern") declarator: (_) @name) @define.variable (#set! stub) (#set! leaf))
((declaration $static declarator: (_) @name) @define.variable (#set! local) (#set! leaf))
((declaration declarator: (_) @name) @define.variable (#set! leaf))

((preproc_function_def name: (_) @name parameters: (_) @parameters value: (_)? @body) @define.macro (#set! global))
((preproc_def name: (_) @name) @define.macro (#set! global))
(attribute_declaration) @decorator

; Parameters

((parameter_declaration type: (primitive_type) @_void !declarator) @parameter (#eq? @_void "void") (#set! role none))
(parameter_declaration declarator: [
  (identifier) (pointer_declarator) (array_declarator) (function_declarator)
] @parameter.name) @parameter
(parameter_declaration) @parameter
((preproc_params (identifier) @parameter) (#set! bare))
((preproc_params "..." @parameter) (#set! role rest))

; Everything else

(call_expression function: (_) @call arguments: (_) @arguments)
(preproc_arg) @tokens
; A macro can make a call read as a declaration, without any error.
(function_definition body: (_) @unsure)
(preproc_include path: (_) @module) @import

(comment) @comment
[(string_literal) (char_literal) (system_lib_string)] @prose
(type_identifier) @type

(assignment_expression left: [(identifier) (field_expression)] @write) @given
(update_expression argument: [(identifier) (field_expression)] @write)
(field_designator (field_identifier) @write)
