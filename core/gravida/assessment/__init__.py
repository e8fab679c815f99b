"""One woman's risk, and the women most like her."""
