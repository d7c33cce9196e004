"""How a symbol is reached where no edge can show it."""
