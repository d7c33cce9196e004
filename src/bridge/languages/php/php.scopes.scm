[(anonymous_function) (arrow_function)] @scope
