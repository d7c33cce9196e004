"""One shared process that holds the engine, and the client that reaches it."""
