"""Language servers behind plain records. No LSP type leaves this package."""
