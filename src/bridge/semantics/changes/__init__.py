"""What differs between two versions of some files, and how far that reaches in a compiler's eyes."""
