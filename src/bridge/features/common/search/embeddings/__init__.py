"""Search by meaning, with a small local model. It is an extra, and only child processes load it."""
