"""The JSON that TexturePacker and Aseprite write beside a packed picture."""

import json
import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from itertools import count
from pathlib import Path, PureWindowsPath
from typing import Any, NamedTuple

import numpy as np

from depixel.errors import InputError
from depixel.read.json_files import contents, expected, parse_json, whole

Box = tuple[int, int, int, int]
"""x, y, width and height."""

_LONGEST_LABEL = 120
"""Bytes, which leaves room for the rest of a file's name."""
_DEEPEST = 64
"""Far more nesting than any packer's, and far less than Python can write again."""
_PICTURE_SUFFIX = re.compile(r"\.(png|gif|bmp|tga|jpe?g|webp|psd|ase|aseprite)$", re.IGNORECASE)


class Region(NamedTuple):
    """What the JSON calls a frame, in the file's pixels."""

    name: str
    label: str
    """Its name as part of a file's name."""
    box: Box
    """Where it lies in the picture."""
    rotated: bool
    """Whether it was turned a quarter clockwise to be packed."""
    canvas: Box
    """Where it lay before it was trimmed, and how large it was then."""
    polygons: list[list[list[float]]]
    """If there are any, only what lies in them is its own: their corners in the picture."""


@dataclass(frozen=True, eq=False)
class Atlas:
    regions: tuple[Region, ...]
    size: tuple[int, ...]
    """That of its picture, if it states one."""
    text: bytes
    picture: str
    """The name of its picture's file."""

    def scaled(self, scale: tuple[float, float], shift: tuple[float, float], image: str) -> bytes:
        """The same JSON for a picture whose point p is at (p + shift) · scale."""
        data, frames, meta = _parts(self.text, self.picture)
        for _, frame in frames:
            _scale(frame["frame"], scale, shift, frame.get("rotated") is True)
            for key in "spriteSourceSize", "sourceSize", "scale9Borders", "vertices":
                _scale(frame.get(key), scale)
            _scale(frame.get("verticesUV"), scale, shift)
        for pose in (key for part in _objects(meta, "slices") for key in _objects(part, "keys")):
            _scale([pose.get("bounds"), pose.get("center"), pose.get("pivot")], scale)
        for side, length, by, extra in zip("wh", self.size, scale, shift, strict=False):
            meta["size"][side] = round((length + 2 * extra) * by)
        if re.fullmatch(r"\d{1,9}(\.\d+)?", str(old := meta.get("scale"))):
            new = f"{float(str(old)) * scale[0]:g}"
            meta["scale"] = new if isinstance(old, str) else json.loads(new)
        # The other packs are renamed as this one is, if that shows a pattern.
        around = re.split(rf"(?<![^\W_]){re.escape(_stem(self.picture))}(?![^\W_])", _stem(image))
        if isinstance(packs := meta.pop("related_multi_packs", None), list) and len(around) == 2:
            meta["related_multi_packs"] = [_stem(pack).join(around) + ".json" for pack in packs]
        meta["image"] = image
        return (json.dumps(data, indent=1) + "\n").encode()


def load_atlas(path: Path, picture: str = "") -> Atlas:
    """The atlas of the picture with this file name. Raises InputError, with place and cause."""
    _, frames, meta = _parts(text := contents(path), picture)
    taken: set[str] = set()
    regions = [_region(name, _label(name, taken), frame) for name, frame in frames]
    namesakes = defaultdict(list)
    for region, (_, frame) in zip(regions, frames, strict=True):
        namesakes[region.name].append(frame.get("spriteSourceSize"))
    grids = {name for name, places in namesakes.items() if _is_grid(places)}
    regions = [r._replace(canvas=(0, 0, *r.box[2:])) if r.name in grids else r for r in regions]
    size = _numbers(meta, "meta.", "size", "wh") if "size" in meta else ()
    return Atlas(tuple(regions), tuple(size), text, picture or str(meta.get("image", "")))


def describes(path: Path, picture: str) -> bool:
    """Whether this file is an atlas that names that picture."""
    try:
        return bool(_parts(contents(path), picture)[2].get("image") == picture)
    except InputError:
        return False


class _Repeated(str):
    """A key that an object has already, and that stays beside it."""

    __eq__, __hash__ = object.__eq__, object.__hash__


def _with_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Aseprite gives all the cells of a sprite's grid one name, even as the keys of a hash."""
    kept: dict[str, Any] = {}
    for key, value in pairs:
        kept[_Repeated(key) if key in kept else key] = value
    return kept


def _parts(text: bytes, picture: str) -> tuple[Any, list[tuple[str, Any]], dict[str, Any]]:
    """The JSON for one picture, and within it the named frames and what it says of the picture."""
    level = [data := parse_json(text, _with_repeats)]
    for _ in range(_DEEPEST):
        inner = (v.values() if isinstance(v, dict) else v for v in level if type(v) in (dict, list))
        level = [item for items in inner for item in items]
    if level:
        raise InputError("it is nested too deeply to be an atlas")
    sheet = data if isinstance(data, dict) else {}
    # Phaser 3 lists several pictures, each with its own frames.
    if textures := _objects(sheet, "textures"):
        own = [t for t in textures if len(textures) == 1 or _stem(t.get("image")) == _stem(picture)]
        if not own:
            names = ", ".join(repr(texture.get("image")) for texture in textures[:3])
            raise InputError(f"the picture must have the name of one of its textures: {names}")
        data["textures"] = [sheet := own[0]]
    if not isinstance(frames := sheet.get("frames"), dict | list) or not frames:
        raise InputError('it lists no "frames"; export the atlas as JSON (Hash) or JSON (Array)')
    if not isinstance(meta := sheet if textures else sheet.setdefault("meta", {}), dict):
        expected('"meta"', "an object", meta)
    if isinstance(frames, dict):
        return data, [(str(name), frame) for name, frame in frames.items()], meta
    names_of = (f.get("filename", n) if isinstance(f, dict) else n for n, f in enumerate(frames))
    return data, list(zip(map(str, names_of), frames, strict=True)), meta


def _region(name: str, label: str, frame: object) -> Region:
    if not isinstance(frame, dict):
        expected(f"frame {name!r}", "an object", frame)
    place = f"frame {name!r}: "
    x, y, width, height = _numbers(frame, place, "frame", "xywh")
    left, top, across, down = 0, 0, width, height
    if "spriteSourceSize" in frame and "sourceSize" in frame:
        # A grid's first cell, or a padded frame, may start before its source does.
        left, top = (max(n, 0) for n in _numbers(frame, place, "spriteSourceSize", "xy", -(2**31)))
        across, down = _numbers(frame, place, "sourceSize", "wh")
    rotated = frame.get("rotated") is True
    box = (x, y, height, width) if rotated else (x, y, width, height)
    # Aseprite counts a frame's inner padding in its size, but not in its source's.
    canvas = left, top, max(across, left + width), max(down, top + height)
    try:
        corners = np.asarray_chkfinite(frame.get("verticesUV") or (), float).reshape(-1, 2).tolist()
        polygons = [[corners[a], corners[b], corners[c]] for a, b, c in frame.get("triangles", ())]
    except (TypeError, ValueError, IndexError, OverflowError):
        raise InputError(f'{place}"verticesUV" and "triangles" do not make a polygon') from None
    return Region(name, label, box, rotated, canvas, polygons or [corners] * (len(corners) > 2))


def _is_grid(places: list[Any]) -> bool:
    """Whether frames of one name are a sprite's cells, which Aseprite describes as trimmed."""
    try:
        steps = {(p["w"], p["h"], p["x"] % p["w"], p["y"] % p["h"]) for p in places}
    except (TypeError, KeyError, ZeroDivisionError):
        return False
    return len(steps) == 1 and any(place != places[0] for place in places)


def _numbers(owner: dict[str, Any], place: str, key: str, names: str, least: int = 0) -> list[int]:
    if not isinstance(box := owner.get(key), dict):
        expected(place + key, f"an object with {', '.join(names)}", box)
    # Nothing as large fits in a picture, and numpy could not hold it.
    return [min(whole(box.get(name), f"{place}{key}.{name}", least), 2**31) for name in names]


def _objects(owner: dict[str, Any], key: str) -> list[dict[str, Any]]:
    items = owner.get(key)
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []


def _stem(name: object) -> str:
    return PureWindowsPath(str(name)).stem


def _label(name: str, taken: set[str]) -> str:
    """Letters, digits and hyphens only, so that no name can lead to another folder."""
    plain = re.sub(r"[^\w-]+", "_", unicodedata.normalize("NFC", _PICTURE_SUFFIX.sub("", name)))
    plain = plain.strip("_").encode()[:_LONGEST_LABEL].decode(errors="ignore") or "frame"
    labels = (f"_{plain}" + f"_{number}" * (number > 1) for number in count(1))
    label = next(label for label in labels if label.casefold() not in taken)
    taken.add(label.casefold())
    return label


def _scale(
    value: object,
    scale: tuple[float, float],
    shift: tuple[float, float] = (0, 0),
    rotated: bool = False,
) -> None:
    """Scale in place a point, a size or a rectangle, or each one in a list."""

    def is_number(item: object) -> bool:
        return isinstance(item, int | float) and abs(item) < 2**53

    if isinstance(value, list) and len(value) == 2 and all(map(is_number, value)):
        value[:] = (round((v + s) * by) for v, s, by in zip(value, shift, scale, strict=True))
    elif isinstance(value, list):
        for item in value:
            _scale(item, scale, shift)
    elif isinstance(value, dict):
        sizes = "hw" if rotated else "wh"
        for at, size, extra, by in zip("xy", sizes, shift, scale, strict=True):
            # Edges are rounded rather than sizes, so that neighbours neither overlap nor part.
            start = value[at] + extra if is_number(value.get(at)) else 0
            if is_number(value.get(size)):
                value[size] = round((start + value[size]) * by) - round(start * by)
            if is_number(value.get(at)):
                value[at] = round(start * by)
