"""Models side by side, in figures, tables and words."""
