"""Recording a fault without recording a patient: where it happened and its type, never its message."""

import logging
import threading
import traceback
import warnings
from typing import Any


def log_fault(error: BaseException | None) -> None:
    logging.getLogger("gravida").error("%s", _describe(error))


def keep_values_out_of_logs() -> None:
    """For what Streamlit logs of callbacks, fragments and downloads, and Python of threads and warnings."""
    make_record = logging.getLogRecordFactory()

    def make_discreet_record(*parts: Any, **more: Any) -> logging.LogRecord:
        record = make_record(*parts, **more)
        if record.exc_info:
            record.msg, record.args, record.exc_info = _describe(record.exc_info[1]), (), None
        return record

    logging.setLogRecordFactory(make_discreet_record)
    threading.excepthook = lambda fault: log_fault(fault.exc_value)
    warnings.formatwarning = _describe_warning


def _describe_warning(
    message: Warning | str, category: type[Warning], filename: str, lineno: int, line: str | None = None
) -> str:
    return f"{category.__name__} at {filename}:{lineno}\n"


def _describe(error: BaseException | None) -> str:
    if error is None:
        return ""
    where = "".join(traceback.format_tb(error.__traceback__))
    return f"{type(error).__name__}\n{where}{_describe(error.__cause__)}"
