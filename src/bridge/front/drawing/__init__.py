"""A figure as Mermaid, DOT, JSON or a page."""
