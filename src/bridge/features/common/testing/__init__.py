"""The tests that a spread reaches: their order, what coverage files saw, and the command that runs them."""
