"""The guidelines and the published risk models, a file each."""
