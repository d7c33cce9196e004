; Everything is a call in this grammar, so the name of the call says what is declared. Clauses and arities of one name
; are one symbol.
;! grammar = "tree_sitter_elixir"
;! [wrappers]
;! dot = "right"

$head = [(identifier) @name (call target: (identifier) @name)]
$clause = (arguments . [$head (binary_operator left: $head operator: "when")])
$short_clause = (arguments . [$head (binary_operator left: $head operator: "when")] (keywords) @body)

; Declarations

((call target: (identifier) @_def (arguments . (alias) @name) (do_block) @body) @define.module
  (#eq? @_def "defmodule") (#set! dotted))
((call target: (identifier) @_def (arguments . (alias) @name) (do_block) @body) @define.interface
  (#eq? @_def "defprotocol") (#set! dotted))
((call target: (identifier) @_def (arguments . (alias) @base (keywords (pair value: (alias) @owner)))) @scope
  (#eq? @_def "defimpl") (#set! type))
([(call target: (identifier) @_def $short_clause) (call target: (identifier) @_def $clause (do_block)? @body)] @define.function
  (#any-of? @_def "def" "defdelegate" "defguard"))
([(call target: (identifier) @_def $short_clause) (call target: (identifier) @_def $clause (do_block)? @body)] @define.function
  (#any-of? @_def "defp" "defguardp") (#set! local))
([(call target: (identifier) @_def $short_clause) (call target: (identifier) @_def $clause (do_block)? @body)] @define.macro
  (#any-of? @_def "defmacro" "defmacrop"))
((call target: (identifier) @decorator.name (arguments . (string) @name) (do_block) @body) @define.function
  (#any-of? @decorator.name "test" "describe") (#set! local) (#set! distinct))

((unary_operator operator: "@" operand: (call target: (identifier) @_attribute)) @prefix
  (#any-of? @_attribute "spec" "impl"))
((unary_operator operator: "@" operand: (call target: (identifier) @_attribute)) @comment
  (#any-of? @_attribute "doc" "moduledoc" "typedoc"))

; Calls

((binary_operator operator: "|>" right: [(identifier) @call (call target: (_) @call (arguments)? @arguments)]) (#set! extra 1))
(call target: (_) @call (arguments)? @arguments)
((call target: (identifier) @not_call)
  (#match? @not_call "^(def(p|module|macrop?|guardp?|impl|protocol|struct|delegate|exception)?|alias|import|require|use|if|unless|case|cond|with|for|try|receive|quote|unquote)$"))
(unary_operator operator: "@" operand: (call target: (identifier) @not_call))
((unary_operator operator: "@" operand: (call target: (identifier) @_attribute (arguments [
  (binary_operator left: (call target: (_) @not_call))
  (binary_operator left: (binary_operator left: (call target: (_) @not_call)))
]) @type)) (#any-of? @_attribute "spec" "callback" "type" "typep" "opaque"))

; Everything else

((call target: (identifier) @_import (arguments . (alias) @module)) @import (#any-of? @_import "alias" "import" "require" "use"))
(comment) @comment
[(string) (charlist) (sigil)] @prose
(interpolation) @code
