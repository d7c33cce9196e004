"""Routes that helpers, loops and settings make."""
