"""The names that frameworks of typed languages look up. Declared types say what they mean."""
