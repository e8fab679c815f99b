"""Recording a fault without recording a patient."""

import logging
import traceback


def log_fault(error: Exception) -> None:
    """Where it happened and its type, but not its message, which may quote a patient's values."""
    where = "".join(traceback.format_tb(error.__traceback__))
    logging.getLogger("gravida").error("%s\n%s", type(error).__name__, where)
