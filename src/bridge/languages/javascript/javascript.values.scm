;! include = ["ecmascript", "jsx"]

((variable_declarator name: (_) @target value: (_)? @value) @assignment (#set! declares))
((field_definition property: (_) @name value: (_) @value) @assignment (#set! declares))
