"""Which rows are one woman's."""
