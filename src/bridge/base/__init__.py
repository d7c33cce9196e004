"""Records, the table of verbs, configuration and the operating system. Nothing here reads a repository."""
