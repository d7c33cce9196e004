"""The names that a framework looks up: in templates, queries, declarations and settings."""
