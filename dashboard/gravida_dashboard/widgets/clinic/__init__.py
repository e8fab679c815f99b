"""The parts of Assess and Clinic list."""
