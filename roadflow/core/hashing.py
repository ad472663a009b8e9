"""Stable hashes. Paid answers are stored under them, so this encoding never changes."""

import hashlib
import json
from typing import Any


def _fields(record: Any) -> dict[str, object]:
    return {name: getattr(record, name) for name in record.__dataclass_fields__}


_ENCODER = json.JSONEncoder(sort_keys=True, ensure_ascii=True, separators=(",", ":"), default=_fields)


def digest(value: object) -> str:
    """The SHA-256 of a JSON value, whatever the order of its keys. A dataclass counts as its fields."""
    return hashlib.sha256(_ENCODER.encode(value).encode("ascii")).hexdigest()


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
