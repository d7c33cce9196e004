"""What a file offers to other languages and to queues, from one query file for each convention."""
