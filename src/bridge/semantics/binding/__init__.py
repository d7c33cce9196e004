"""Decides what a name at a place refers to, with the servers and the class hierarchy."""
