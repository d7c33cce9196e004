"""The stated limits. Each is above what real repositories bring; past one, the refusal names it."""

FILE_BYTES = 8 * 1024 * 1024
NESTING_DEPTH = 100
SELECTORS = 1000
SELECTOR_CHARACTERS = 1000
GLOB_MATCHES = 50
TRAVERSAL_DEPTH = 12
REQUEST_BYTES = 2 * 1024 * 1024
LATE_SECONDS = 3
"""At its deadline a verb stops asking servers, and has this long to list what it knows."""
