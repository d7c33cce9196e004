"""Which tests run a symbol, and how to run those tests."""
