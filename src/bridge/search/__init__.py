"""The verbs that find the way around a repository: `outline`, `search`, `context` and `graph`."""
