"""Sites that hold a symbol's name: found by text, bound by a language server, and judged by the hierarchy."""
