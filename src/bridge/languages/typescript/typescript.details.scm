; NestJS and Angular. A provider is asked for by the type of a constructor's parameter, or by a token.
$asking = (class_body (method_definition name: (_) @_constructor parameters: (formal_parameters
  (_ type: (type_annotation [(type_identifier) @injected (generic_type name: (type_identifier) @injected)])))))
([(class_declaration decorator: (_) body: $asking) (export_statement decorator: (_) declaration: (_ body: $asking))]
  (#eq? @_constructor "constructor"))
((call_expression function: (identifier) @_asks arguments: (arguments . [(identifier) (string)] @injected))
  (#any-of? @_asks "Inject" "inject"))

((object (pair key: (_) @_key value: [(identifier) (string)] @token)) @offer (#eq? @_key "provide"))
((pair key: (_) @_key value: (identifier) @offered) (#any-of? @_key "useClass" "useFactory" "useExisting"))
