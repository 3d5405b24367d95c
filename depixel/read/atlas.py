"""The JSON that TexturePacker and Aseprite write beside a packed picture."""

import copy
import json
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from typing import Any, NamedTuple

from depixel.errors import InputError
from depixel.read.json_files import expected, whole

Box = tuple[int, int, int, int]
"""x, y, width and height."""

_LONGEST_LABEL = 120
"""Bytes, which leaves room for the rest of a file's name."""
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


@dataclass(frozen=True, eq=False)
class Atlas:
    regions: tuple[Region, ...]
    data: dict[str, Any]

    def scaled(self, scale: tuple[float, float], shift: tuple[float, float], image: str) -> bytes:
        """The same JSON for a picture whose point p is at (p + shift) · scale."""
        data = copy.deepcopy(self.data)
        for _, frame in _frames(data):
            _scale(frame["frame"], scale, shift, frame.get("rotated") is True)
            for key in "spriteSourceSize", "sourceSize", "scale9Borders", "borders", "vertices":
                _scale(frame.get(key), scale)
            _scale(frame.get("verticesUV"), scale, shift)
        meta = data.get("meta")
        if isinstance(meta, dict):
            if isinstance(size := meta.get("size"), dict):
                for key, by, extra in zip("wh", scale, shift, strict=True):
                    if isinstance(size.get(key), int | float):
                        size[key] = round((size[key] + 2 * extra) * by)
            _scale(meta.get("slices"), scale)
            if "image" in meta:
                meta["image"] = image
            if re.fullmatch(r"\d+(\.\d+)?", str(old := meta.get("scale"))):
                new = f"{float(str(old)) * scale[0]:g}"
                meta["scale"] = new if isinstance(old, str) else json.loads(new)
        return (json.dumps(data, indent=1) + "\n").encode()


def parse_atlas(data: object) -> Atlas:
    """Raises InputError, with the place and the cause."""
    frames = data.get("frames") if isinstance(data, dict) else None
    if not isinstance(data, dict) or not isinstance(frames, dict | list) or not frames:
        raise InputError('it lists no "frames"; export the atlas as JSON (Hash) or JSON (Array)')
    regions = []
    taken: set[str] = set()
    for name, frame in _frames(data):
        place = f"frame {name!r}"
        if not isinstance(frame, dict):
            expected(place, "an object", frame)
        x, y, width, height = _numbers(frame, place, "frame", "xywh")
        rotated = frame.get("rotated") is True
        canvas = [0, 0, width, height]
        if "spriteSourceSize" in frame and "sourceSize" in frame:
            canvas = _numbers(frame, place, "spriteSourceSize", "xy")
            canvas += _numbers(frame, place, "sourceSize", "wh")
        box = (x, y, height, width) if rotated else (x, y, width, height)
        left, top, across, down = canvas
        # Aseprite counts a frame's inner padding in its size, but not in its source's.
        whole_canvas = left, top, max(across, left + width), max(down, top + height)
        regions.append(Region(name, _label(name, taken), box, rotated, whole_canvas))
    return Atlas(tuple(regions), data)


def _frames(data: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    if isinstance(frames := data["frames"], dict):
        yield from frames.items()
        return
    for number, frame in enumerate(frames):
        yield str(frame.get("filename", number) if isinstance(frame, dict) else number), frame


def _numbers(frame: dict[str, Any], place: str, key: str, names: str) -> list[int]:
    if not isinstance(box := frame.get(key), dict):
        expected(f'{place}: "{key}"', f"an object with {', '.join(names)}", box)
    return [whole(box.get(name), f"{place}: {key}.{name}") for name in names]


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
    """Scale, in place, every point and rectangle within a JSON value."""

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
        for item in value.values():
            _scale(item, scale, shift)
