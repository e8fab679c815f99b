"""The server, and who may reach it."""
