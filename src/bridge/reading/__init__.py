"""One query's access to the tree and the servers, and its record of what it could not do."""
