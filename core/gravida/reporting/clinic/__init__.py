"""The words of one woman's result and of a clinic list."""
