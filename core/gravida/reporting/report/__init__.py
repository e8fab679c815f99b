"""The report that a researcher takes away, and the files beside it."""
