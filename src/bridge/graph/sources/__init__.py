"""One module for each kind of evidence. None imports another: `features/common/query.py` puts them in order."""
