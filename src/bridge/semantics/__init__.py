"""What a name or a value is, as one query reads the tree, with its record of what it could not do."""
