"""The sliders that move a threshold."""
