; A name in `__all__`.
([
  (assignment left: (identifier) @_all right: [(list (string) @listed_export) (tuple (string) @listed_export)])
  (augmented_assignment left: (identifier) @_all right: [(list (string) @listed_export) (tuple (string) @listed_export)])
] (#eq? @_all "__all__"))

; `price` in `case Item(price=0):`.
(keyword_pattern . (identifier) @pattern_key)

; pytest
((decorator (call function: (_) @_fixture
  arguments: (argument_list (keyword_argument name: (identifier) @_key value: (string) @fixture_name))))
  (#match? @_fixture "fixture$") (#eq? @_key "name"))
((decorator (call arguments: (argument_list (keyword_argument name: (identifier) @autouse value: (true)))))
  (#eq? @autouse "autouse"))
((call function: [(identifier) @_asks (attribute attribute: (identifier) @_asks)]
  arguments: (argument_list (string) @fixture_request))
  (#any-of? @_asks "usefixtures" "getfixturevalue" "lazy_fixture" "lf"))

; The strings by which `parametrize` names parameters.
((call function: (attribute attribute: (identifier) @_marks) arguments: (argument_list . (_) @parameter_names))
  (#eq? @_marks "parametrize"))
((keyword_argument name: (identifier) @_names value: (_) @parameter_names) (#any-of? @_names "indirect" "argnames"))

; A keyword, which names no variable.
(keyword_argument name: (identifier) @label)

; FastAPI. A provider is named in `Depends`, or is the annotation beside an empty `Depends()`.
$asks = [(identifier) @_asks (attribute attribute: (identifier) @_asks)]
$provider = [(identifier) @provider (attribute attribute: (identifier) @provider)]
((call function: $asks arguments: (argument_list . [$provider (call function: $provider)]))
  (#any-of? @_asks "Depends" "Security"))
((call function: $asks arguments: (argument_list (keyword_argument name: (_) @_key value: [$provider (call function: $provider)])))
  (#any-of? @_asks "Depends" "Security") (#eq? @_key "dependency"))
([
  (typed_default_parameter type: (type $provider) value: (call) @_asks)
  (assignment type: (type $provider) right: (call) @_asks)
  (type_parameter . (type $provider) (type (call) @_asks))
  (subscript value: (_) . subscript: $provider subscript: (call) @_asks)
] (#match? @_asks "(^|\\.)Depends\\(\\)$"))
[
  (typed_parameter type: (type [(identifier) @asked_type (attribute attribute: (identifier) @asked_type)]))
  (typed_default_parameter type: (type [(identifier) @asked_type (attribute attribute: (identifier) @asked_type)]))
]
((call function: (attribute attribute: (identifier) @_includes) arguments: (argument_list . [
  (identifier) @included (attribute attribute: (identifier) @included)
  (keyword_argument value: [(identifier) @included (attribute attribute: (identifier) @included)])
])) @inclusion (#eq? @_includes "include_router"))

; Strings that name a member of the class around them.
((decorator (call function: $asks arguments: (argument_list (string) @own_member)))
  (#any-of? @_asks "field_validator" "validator" "field_serializer" "validates"))
((assignment left: (identifier) @_lists right: [(list (string) @own_member) (tuple (string) @own_member)])
  (#any-of? @_lists "__slots__" "__match_args__"))

(class_pattern . (dotted_name (identifier) @pattern_class .)) @class_pattern

; Code that importing the file does not run.
((if_statement condition: (_) @_guard consequence: (_) @deferred)
  (#match? @_guard "^([A-Za-z_]+[.])?TYPE_CHECKING$|^__name__ *== *.__main__.$"))

; A string that is a whole statement, and so only documents.
(expression_statement . [(string) (concatenated_string)] @lone_string .)
