"""The commands that run some tests, one module for each family of test runners."""
