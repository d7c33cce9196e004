"""What git and CODEOWNERS say about symbols."""
