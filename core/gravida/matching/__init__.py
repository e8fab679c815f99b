"""Which column of a new file holds each variable that is needed, and what is in doubt about it."""
