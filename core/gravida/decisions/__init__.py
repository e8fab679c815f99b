"""From a risk to a flag."""
