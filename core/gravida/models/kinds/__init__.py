"""The rows of the catalogue, by the paper that they come from."""
