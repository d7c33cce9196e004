"""Serves requests: finds the project, takes a fresh snapshot, runs the verb, and checks that it still holds."""
