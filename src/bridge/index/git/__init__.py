"""What git knows of the roots: commits, blame, differences and owners."""
