"""What only a unit's server shows."""
