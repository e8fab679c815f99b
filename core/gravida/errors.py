"""The one error that is the user's to mend."""


class InputError(ValueError):
    """Input that cannot be used. The message names the cause and may quote a cell: show it, never log it."""
