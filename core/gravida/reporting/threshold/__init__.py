"""A threshold and its consequences: the sliders, their live charts, and the same in print."""
