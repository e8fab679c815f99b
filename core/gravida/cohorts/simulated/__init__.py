"""Seeded cohorts with a known true risk."""
