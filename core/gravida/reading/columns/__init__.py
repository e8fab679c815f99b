"""From a column's text to its values."""
