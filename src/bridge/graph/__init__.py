"""The one graph that every verb reads, the sources that fill it, and the walks over it."""
