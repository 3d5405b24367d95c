"""JSON that people may have edited: each fault is one line, with its place."""

import json
from pathlib import Path
from typing import Any, NoReturn

from depixel.errors import InputError, unreadable

_LARGEST = 1 << 26
"""Bytes. Far more than the atlas of the largest picture: a larger file was named by mistake."""


def load_json(path: Path) -> Any:
    try:
        with path.open("rb") as file:
            data = file.read(_LARGEST + 1)
    except OSError as error:
        raise unreadable(error) from error
    if len(data) > _LARGEST:
        raise InputError("the file is too large to be the JSON that was meant")
    try:
        return json.loads(data)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise InputError(f"{place}: not valid JSON ({error.msg.lower()})") from None
    except (ValueError, RecursionError):
        raise InputError("this is not a JSON file") from None


def expected(place: str, what: str, found: object) -> NoReturn:
    if found is None:
        raise InputError(f"{place} is missing: it must be {what}")
    text = json.dumps(found, default=repr)
    raise InputError(f"{place} must be {what}, not {text[:40]}{'…' * (len(text) > 40)}")


def whole(value: object, place: str) -> int:
    """A whole number that is not negative. Some programs write 16 as 16.0."""
    if isinstance(value, bool) or not isinstance(value, int | float) or value % 1 or value < 0:
        expected(place, "a whole number of at least 0", value)
    return int(value)
