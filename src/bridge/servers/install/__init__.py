"""Puts a server on this machine. No query comes here."""
