"""One module or folder for each verb. None imports another, and what they share is in `common`."""
