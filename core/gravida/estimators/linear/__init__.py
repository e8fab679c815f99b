"""Regressions and support vector machines."""
