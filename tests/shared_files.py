"""Public cohorts and files that lie beside the project, in ../shared, and are not part of it."""

import os
from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"


def lacking(reason):
    """Skip on a user's machine; fail in CI, where nothing may go untested."""
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


def shared(relative):
    path = SHARED / relative
    if not path.exists():
        lacking(f"needs ../shared/{relative}")
    return path
