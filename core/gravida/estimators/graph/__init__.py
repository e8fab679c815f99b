"""The patient network, and the spreading of outcomes over it."""
