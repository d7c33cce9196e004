"""What a verb is given: the parts of one query, put together."""
