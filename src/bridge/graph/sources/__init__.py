"""One module for each kind of evidence. None imports another: `query/query.py` puts them in order."""
