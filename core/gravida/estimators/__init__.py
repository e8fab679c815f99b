"""What no library supplies, with scikit-learn's interface."""
