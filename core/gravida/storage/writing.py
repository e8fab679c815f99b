"""Writing files of patient data: all of them or none, and never new ones beside old."""

import signal
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from gravida.errors import InputError
from gravida.storage.drafts import Draft, drafted, remove_abandoned

STOP_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


def write_files(files: Mapping[Path, bytes], folder: Path | None = None) -> None:
    """In place of any earlier ones, and after making `folder`.

    The first file is never absent, and the last is present only when all are.
    """
    with _uninterrupted(), folder_made(folder), ExitStack() as stack:
        drafts = []
        for path, content in files.items():
            with _writing(path):
                _require_replaceable(path)
                remove_abandoned(path.parent)
                drafts.append(stack.enter_context(drafted(path, content)))
        _swap_in(drafts)


def write_new_file(path: Path, content: bytes) -> bool:
    """False if the name is taken."""
    with _uninterrupted(), _writing(path), drafted(path, content) as draft:
        try:
            draft.create()
        except FileExistsError:
            return False
    return True


def require_writable(path: Path) -> None:
    """Found by trying, since permissions do not tell of a full disk or a network share."""
    with _uninterrupted(), _writing(path):
        _require_replaceable(path)
        with drafted(path, b"\0"):
            pass


@contextmanager
def folder_made(folder: Path | None) -> Iterator[None]:
    """With its parents. Those that are new, and still empty after the block, are removed."""
    with ExitStack() as made:
        for path in (*reversed(folder.parents), folder) if folder else ():
            with _writing(path):
                if not path.is_dir():
                    path.mkdir(exist_ok=True)
                    made.callback(_remove_if_empty, path)
        yield


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


def _require_replaceable(path: Path) -> None:
    if path.is_file():
        # This fails if the file is write-protected, or on Windows is open in Excel.
        path.open("r+b").close()
    elif path.exists():
        raise InputError(f"'{path}' could not be written: it is a folder or a device, and not a file.")


def _swap_in(drafts: Sequence[Draft]) -> None:
    """The old files go before the first new one comes, so that not even a kill can mix them."""
    earlier: dict[Path, bytes] = {}
    for path in (draft.destination for draft in drafts):
        with _writing(path), suppress(FileNotFoundError):
            earlier[path] = path.read_bytes()
    first, *rest = drafts
    with ExitStack() as undo:
        for path in (draft.destination for draft in reversed(rest)):
            with _writing(path):
                path.unlink(missing_ok=True)
            undo.callback(_restore, path, earlier.get(path))
        for draft in drafts:
            with _writing(path := draft.destination):
                draft.replace()
            undo.callback(_restore, path, earlier.get(path) if draft is first else None)
        undo.pop_all()


def _restore(path: Path, content: bytes | None) -> None:
    with _writing(path):
        if content is None:
            path.unlink(missing_ok=True)
        else:
            with drafted(path, content) as draft:
                draft.replace()


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"'{path}' could not be written: {error.strerror}.") from None


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """A signal to stop takes effect after the block. Only the main thread can arrange that."""
    received: list[int] = []
    in_main_thread = threading.current_thread() is threading.main_thread()
    handlers = {
        number: signal.signal(number, lambda caught, _: received.append(caught))
        for number in STOP_SIGNALS
        # A handler that was not set from Python could not be put back.
        if in_main_thread and signal.getsignal(number) is not None
    }
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        for number in received:
            signal.raise_signal(number)
