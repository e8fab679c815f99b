"""Predict pregnancy complications from first-trimester values."""
