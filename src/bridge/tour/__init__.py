"""The way that a task takes through an application: its entry points, and the calls before and after them."""
