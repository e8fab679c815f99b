"""Asking how a file is to be read and matched."""
