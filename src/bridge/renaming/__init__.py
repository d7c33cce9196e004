"""The patch that renames a symbol, and whether the program would still work with it."""
