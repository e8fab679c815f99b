"""From a file as a hospital keeps it, to a typed table."""
