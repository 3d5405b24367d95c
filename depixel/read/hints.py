"""A user's corrections to the tracer's guesses, and their file. docs/hints.md has the format."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from depixel.errors import InputError
from depixel.options import did_you_mean, values
from depixel.read.json_files import expected, whole

VERSION = 1
JOINS = ("falling", "rising", "none")


class Place(NamedTuple):
    """A pixel corner, in art pixels."""

    x: int
    y: int
    frame: int | None = None
    """None stands for every frame."""


@dataclass(frozen=True)
class Hints:
    diagonals: Mapping[Place, str] = field(default_factory=dict)
    """One of JOINS."""
    corners: Mapping[Place, bool] = field(default_factory=dict)
    """Whether the corner is sharp."""
    colours: Mapping[tuple[int, int], bool] = field(default_factory=dict)
    """Whether two packed colours blend. The lower one comes first."""

    def __len__(self) -> int:
        return len(self.diagonals) + len(self.corners) + len(self.colours)


def hints_beside(source: Path) -> Path:
    return source.parent / f"{source.stem}.hints.json"


def parse_hints(data: object) -> Hints:
    """Hints from their JSON value. Raises InputError, with the place and the cause."""
    if not isinstance(data, Mapping):
        expected("the hints", 'an object such as {"version": 1}', data)
    if (version := whole(data.get("version"), "version")) != VERSION:
        raise InputError(f"version {version} is not known; this depixel reads version {VERSION}")
    _only(data, "", "version", "diagonals", "corners", "colours")
    return Hints(
        {_place(h, at): _join(h, at) for h, at in _entries(data, "diagonals", "at frame join")},
        {
            _place(h, at): _truth(h, at, "sharp")
            for h, at in _entries(data, "corners", "at frame sharp")
        },
        {_pair(h, at): _truth(h, at, "blend") for h, at in _entries(data, "colours", "pair blend")},
    )


def hints_json(hints: Hints) -> dict[str, Any]:
    """The value that `parse_hints` takes, without empty lists."""

    def placed(entries: Mapping[Place, object], key: str) -> list[dict[str, object]]:
        return [
            {"at": [x, y], **({} if frame is None else {"frame": frame}), key: value}
            for (x, y, frame), value in entries.items()
        ]

    lists = {
        "diagonals": placed(hints.diagonals, "join"),
        "corners": placed(hints.corners, "sharp"),
        "colours": [
            {"pair": [colour_name(colour) for colour in pair], "blend": blend}
            for pair, blend in hints.colours.items()
        ],
    }
    return {"version": VERSION} | {name: entries for name, entries in lists.items() if entries}


def hints_text(hints: Hints) -> str:
    """The file, with a hint to a line so that changes to it read well."""
    parts = [
        f'  "{name}": [\n    ' + ",\n    ".join(map(json.dumps, value)) + "\n  ]"
        if isinstance(value, list)
        else f'  "{name}": {value}'
        for name, value in hints_json(hints).items()
    ]
    return "{\n" + ",\n".join(parts) + "\n}\n"


def colour_name(colour: int) -> str:
    rgba = colour.to_bytes(4, "little")
    return "#" + (rgba[:3] if rgba[3] == 255 else rgba).hex()


def _entries(data: Mapping[str, Any], name: str, keys: str) -> Iterator[tuple[Any, str]]:
    """Each entry of one list, and its place."""
    entries = data.get(name, [])
    if not isinstance(entries, list | tuple):
        expected(name, "a list", entries)
    for number, entry in enumerate(entries):
        if not isinstance(entry, Mapping):
            expected(f"{name}[{number}]", "an object", entry)
        _only(entry, f"{name}[{number}]: ", *keys.split())
        yield entry, f"{name}[{number}]"


def _only(entry: Mapping[str, Any], prefix: str, *keys: str) -> None:
    """A misspelt key would otherwise lose its hints without a word."""
    for key in entry:
        if key not in keys:
            raise InputError(f"{prefix}unknown key {key!r}{did_you_mean(str(key), keys)}")


def _two(entry: Mapping[str, Any], at: str, key: str, what: str) -> Any:
    if not isinstance(two := entry.get(key), list | tuple) or len(two) != 2:
        expected(f"{at}.{key}", what, two)
    return two


def _place(entry: Mapping[str, Any], at: str) -> Place:
    x, y = (whole(number, f"{at}.at") for number in _two(entry, at, "at", "[x, y]"))
    frame = entry.get("frame")
    return Place(x, y, None if frame is None else whole(frame, f"{at}.frame"))


def _join(entry: Mapping[str, Any], at: str) -> str:
    if (join := entry.get("join")) not in JOINS:
        expected(f"{at}.join", '"falling", "rising" or "none"', join)
    return str(join)


def _truth(entry: Mapping[str, Any], at: str, key: str) -> bool:
    if not isinstance(truth := entry.get(key), bool):
        expected(f"{at}.{key}", "true or false", truth)
    return truth


def _pair(entry: Mapping[str, Any], at: str) -> tuple[int, int]:
    what = 'two different colours, such as ["#c03020", "#e05030"]'
    pair = _two(entry, at, "pair", what)
    try:
        low, high = sorted({int.from_bytes(values.rgba(colour), "little") for colour in pair})
    except ValueError:
        expected(f"{at}.pair", what, pair)
    return low, high
