"""One description of an analysis, and the one way from it to results."""
