"""Frozen values as JSON, and as keys."""

import json
from collections.abc import Callable
from functools import cache
from hashlib import sha256
from typing import Any

from pydantic import TypeAdapter

_schema: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


def as_json(value: Any, **options: Any) -> Any:
    """Of a dataclass. A NumPy number in it counts as Python's."""
    return _schema(type(value)).dump_python(
        value, mode="json", warnings=False, fallback=lambda n: n.item(), **options
    )


def from_json(kind: Any, saved: Any) -> Any:
    return _schema(kind).validate_python(saved)


def content_key(*parts: Any) -> str:
    """Equal for equal parts of a spec, in any process."""
    return sha256(json.dumps(parts, sort_keys=True, default=as_json).encode()).hexdigest()[:32]
