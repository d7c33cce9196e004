"""Kotlin's declarations as Java sees them, for a server that reads only Java."""
