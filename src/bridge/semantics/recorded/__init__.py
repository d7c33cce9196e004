"""What recorded test runs say about the tree as it is now. No kept result reads it, so a new run spoils none."""
