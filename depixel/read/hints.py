"""A user's corrections to the tracer's guesses, and their file. docs/hints.md has the format."""

import json
import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from depixel.errors import InputError
from depixel.options import did_you_mean, values
from depixel.read.json_files import expected, whole

VERSION = 2
JOINS = ("falling", "rising", "none")
SUFFIX = ".hints.json"

SIDES = {
    f"{row} {column}".strip(): (x, y)
    for row, y in (("top", -1), ("", 0), ("bottom", 1))
    for column, x in (("left", -1), ("", 0), ("right", 1))
}
"""The way from a pixel corner into one of the cells that meet there."""

Anchor = tuple[int, ...]
"""Seven numbers by which anchors.py finds a place again, or none."""


class Place(NamedTuple):
    """A pixel corner, in art pixels."""

    x: int
    y: int
    frame: int | None = None
    """None stands for every frame."""
    side: str = ""
    """One of SIDES. The empty one stands for every cell that touches the corner."""

    def __str__(self) -> str:
        frame = "" if self.frame is None else f" in frame {self.frame + 1} (counting from 1)"
        return f"({self.x}, {self.y}){frame}"


@dataclass(frozen=True)
class Hints:
    diagonals: Mapping[Place, str] = field(default_factory=dict)
    """One of JOINS."""
    corners: Mapping[Place, bool] = field(default_factory=dict)
    """Whether the corner is sharp."""
    colours: Mapping[tuple[int, int], bool] = field(default_factory=dict)
    """Whether two packed colours blend. The lower one comes first."""
    anchors: Mapping[Place, Anchor] = field(default_factory=dict)
    page: Mapping[str, object] = field(default_factory=dict)
    """The options that were chosen in the editor. A conversion does not read them."""

    def __len__(self) -> int:
        return len(self.diagonals) + len(self.corners) + len(self.colours)


def hints_beside(source: Path) -> Path:
    """hero.png.hints.json, or the hero.hints.json of version 1 if only that is there."""
    own, older = (source.parent / (name + SUFFIX) for name in (source.name, source.stem))
    return older if os.path.lexists(older) and not os.path.lexists(own) else own


def parse_hints(data: object) -> Hints:
    """Hints from their JSON value. Raises InputError, with the place and the cause."""
    if not isinstance(data, Mapping):
        expected("the hints", 'an object such as {"version": 2}', data)
    if not 1 <= (version := whole(data.get("version"), "version")) <= VERSION:
        raise InputError(f"version {version} is not known; this depixel reads 1 to {VERSION}")
    _only(data, "", "version diagonals corners colours page")
    if not isinstance(page := data.get("page", {}), Mapping):
        expected("page", "an object", page)
    diagonals = list(_entries(data, "diagonals", "at side frame join anchor"))
    corners = list(_entries(data, "corners", "at side frame sharp anchor"))
    colours = _entries(data, "colours", "pair blend")
    return Hints(
        {_place(h, at): _one_of(h, at, "join", *JOINS) for h, at in diagonals},
        {_place(h, at): _one_of(h, at, "sharp", True, False) for h, at in corners},
        {_pair(h, at): _one_of(h, at, "blend", True, False) for h, at in colours},
        {_place(h, at): _anchor(h, at) for h, at in diagonals + corners if "anchor" in h},
        page,
    )


def hints_json(hints: Hints) -> dict[str, Any]:
    """The value that `parse_hints` takes, without what is empty."""

    def entry(place: Place, **value: object) -> dict[str, object]:
        anchor = ".".join(f"{number:x}" for number in hints.anchors.get(place, ()))
        keys = {"at": [*place[:2]], "side": place.side, "frame": place.frame, **value}
        return {k: v for k, v in (keys | {"anchor": anchor}).items() if v not in ("", None)}

    parts = {
        "version": VERSION,
        "diagonals": [entry(place, join=join) for place, join in hints.diagonals.items()],
        "corners": [entry(place, sharp=sharp) for place, sharp in hints.corners.items()],
        "colours": [
            {"pair": [colour_name(colour) for colour in pair], "blend": blend}
            for pair, blend in hints.colours.items()
        ],
        "page": hints.page,
    }
    return {name: part for name, part in parts.items() if part}


def hints_text(hints: Hints) -> str:
    """The file, with a hint to a line so that changes to it read well."""
    parts = [
        f'  "{name}": [\n    ' + ",\n    ".join(map(json.dumps, value)) + "\n  ]"
        if isinstance(value, list)
        else f'  "{name}": {json.dumps(value)}'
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
        _only(entry, f"{name}[{number}]: ", keys)
        yield entry, f"{name}[{number}]"


def _only(entry: Mapping[str, Any], prefix: str, keys: str) -> None:
    """A misspelt key would otherwise lose its hints without a word."""
    for key in entry:
        if key not in (known := tuple(keys.split())):
            raise InputError(f"{prefix}unknown key {key!r}{did_you_mean(str(key), known)}")


def _one_of(entry: Mapping[str, Any], at: str, key: str, *known: object) -> Any:
    if (value := entry.get(key)) not in known or not isinstance(value, str | bool):
        *most, last = map(json.dumps, known)
        expected(f"{at}.{key}", f"{', '.join(most)} or {last}", value)
    return value


def _place(entry: Mapping[str, Any], at: str) -> Place:
    if not isinstance(point := entry.get("at"), list | tuple) or len(point) != 2:
        expected(f"{at}.at", "[x, y]", point)
    x, y = (whole(number, f"{at}.at") for number in point)
    frame = None if entry.get("frame") is None else whole(entry["frame"], f"{at}.frame")
    return Place(x, y, frame, _one_of(entry, at, "side", *SIDES) if "side" in entry else "")


def _anchor(entry: Mapping[str, Any], at: str) -> Anchor:
    if not re.fullmatch(r"[0-9a-f]{1,8}(\.[0-9a-f]{1,8}){6}", text := str(entry["anchor"])):
        expected(f"{at}.anchor", "as the editor wrote it, or left out", entry["anchor"])
    return tuple(int(number, 16) for number in text.split("."))


def _pair(entry: Mapping[str, Any], at: str) -> tuple[int, int]:
    try:
        first, second = (int.from_bytes(values.rgba(colour), "little") for colour in entry["pair"])
        low, high = sorted({first, second})
    except (KeyError, TypeError, ValueError):
        what = 'two different colours, such as ["#c03020", "#e05030"]'
        expected(f"{at}.pair", what, entry.get("pair"))
    return low, high
