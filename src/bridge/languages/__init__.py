"""One folder for each language, and the frameworks. Nothing outside asks which language it is in."""
