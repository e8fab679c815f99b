"""Makes config.toml installable with the package."""
