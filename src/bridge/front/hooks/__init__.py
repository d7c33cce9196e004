"""What `codebridge hook CLIENT` adds to an agent's own greps and edits."""
