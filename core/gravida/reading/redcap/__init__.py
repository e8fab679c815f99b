"""What is particular to a REDCap export."""
