"""Guideline rules, alerts and the competing-risks model: what needs no cohort."""
