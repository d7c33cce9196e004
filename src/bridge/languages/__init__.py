"""One module for each language. Nothing outside this package and the query files asks which language it is in."""
