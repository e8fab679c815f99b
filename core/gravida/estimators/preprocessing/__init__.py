"""Filling, scaling, banding and ranking variables."""
