(package_clause (package_identifier) @package)


; A test that starts by skipping itself.
((function_declaration name: (_) @skipped body: (block (statement_list
  . (expression_statement (call_expression function: (selector_expression field: (_) @_skips))))))
  (#any-of? @_skips "Skip" "Skipf" "SkipNow"))
