"""The work that the dashboard keeps by itself."""
