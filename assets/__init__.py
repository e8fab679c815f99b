"""Example data, styles and the scripts of the live components."""
