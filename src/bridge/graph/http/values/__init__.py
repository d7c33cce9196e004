"""Value flow as both routes and requests use it."""
