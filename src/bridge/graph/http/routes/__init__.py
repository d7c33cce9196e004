"""Which handler serves which URL. Nothing here runs until a question needs it, so the index does not pay for it."""
