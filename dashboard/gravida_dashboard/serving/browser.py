"""Opening her browser without the key on its command line, which every account can read."""

import html
import webbrowser
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

from gravida.progress import tell

REDIRECT = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="refresh" content="0; url={address}">
<title>Gravida</title>
<a href="{address}">Open Gravida</a>
</html>
"""


@contextmanager
def browser_opened(address: str, secret: bool) -> Iterator[None]:
    """A secret address goes through a file that she alone can read, and that lasts as long as the block."""
    with ExitStack() as stack:
        try:
            target = stack.enter_context(_redirect_file(address)) if secret else address
        except OSError:
            tell("The browser could not be opened. Copy the address into it.")
        else:
            Thread(target=webbrowser.open, args=(target,), daemon=True).start()
        yield


@contextmanager
def _redirect_file(address: str) -> Iterator[str]:
    with TemporaryDirectory(prefix="gravida-", ignore_cleanup_errors=True) as folder:
        page = Path(folder, "open.html")
        page.touch(0o600)
        page.write_text(REDIRECT.format(address=html.escape(address)), "utf-8")
        yield page.as_uri()
