"""The patient network, drawn and described."""
