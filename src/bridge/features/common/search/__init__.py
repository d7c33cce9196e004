"""Finding code by its words: the search tables, their ranking, and mentions in text."""
