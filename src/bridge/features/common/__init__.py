"""What a verb is given, and what several verbs need beyond the graph."""
