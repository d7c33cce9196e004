"""The requests that code sends, and the routes that serve them."""
