"""Results that ship with Gravida. `scripts/build_examples.py` writes them."""
