"""The packaged styles, scripts and icon."""

from functools import cache
from importlib.resources import files


@cache
def asset(path: str) -> str:
    return files("gravida_assets").joinpath(path).read_text("utf-8")
