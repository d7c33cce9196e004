"""Fits source text into a budget of tokens."""
