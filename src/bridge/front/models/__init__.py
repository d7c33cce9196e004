"""Installs the optional models. Only commands that announce it come here, and never a query."""
