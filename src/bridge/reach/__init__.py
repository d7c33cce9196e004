"""Which symbols the program reaches from its entry points."""
