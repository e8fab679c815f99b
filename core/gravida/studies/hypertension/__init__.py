"""One paper's protocol, with its fits and its tables."""
