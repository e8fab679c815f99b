"""The `.gravida` file."""
