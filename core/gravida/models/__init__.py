"""The catalogue of models, and the one way to fit any of them."""
