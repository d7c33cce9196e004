"""One module for each verb. None imports another."""
