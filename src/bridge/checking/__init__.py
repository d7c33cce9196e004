"""What a change has broken, by comparing the tree before it with the tree as it is."""
