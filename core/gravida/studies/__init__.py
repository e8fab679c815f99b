"""The five papers' own protocols, read by one runner."""
