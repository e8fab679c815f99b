"""Predictions for women whom a model never saw, and what they show."""
