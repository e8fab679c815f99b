"""Figures and wording, shared by screen and export."""
