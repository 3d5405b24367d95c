"""The small files beside a picture, which people edit: each fault is one line, with its place."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NoReturn

from depixel.errors import InputError, unreadable

_LARGEST = 1 << 26
"""Bytes. Far more than the atlas of the largest picture: a larger file was named by mistake."""


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """A fault that is found in this block is told as one of that file."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def contents(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(_LARGEST + 1)
    except OSError as error:
        raise unreadable(error) from error
    if len(data) > _LARGEST:
        raise InputError("the file is too large to be the one that was meant")
    return data


def load_json(path: Path) -> Any:
    return parse_json(contents(path))


def parse_json(data: bytes, objects: Callable[[list[tuple[str, Any]]], object] = dict) -> Any:
    """`objects` makes each JSON object from its pairs."""
    try:
        return json.loads(data, object_pairs_hook=objects)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise InputError(f"{place}: not valid JSON ({error.msg.lower()})") from None
    except (ValueError, RecursionError):
        raise InputError("this is not JSON in UTF-8, or it is nested too deeply") from None


def expected(place: str, what: str, found: object) -> NoReturn:
    if found is None:
        raise InputError(f"{place} is missing: it must be {what}")
    text = json.dumps(found, default=repr)
    raise InputError(f"{place} must be {what}, not {text[:40]}{'…' * (len(text) > 40)}")


def whole(value: object, place: str, least: int = 0) -> int:
    """Some programs write 16 as 16.0."""
    if isinstance(value, bool) or not isinstance(value, int | float) or value % 1 or value < least:
        expected(place, "a whole number" + " of at least 0" * (least == 0), value)
    return int(value)
