"""Checks for options' values.

A check takes a value as it is typed or as Python passes it, and returns its one parsed form,
which it also accepts. Otherwise it raises ValueError, with words that can follow "must be".
"""

import math
import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from depixel.options.formats import FORMATS, SAME, format_named

Check = Callable[[Any], Any]

UNITS = {"mm": 25.4, "cm": 2.54, "in": 1, "pt": 72, "pc": 6, "px": 96}
"""SVG's absolute units of length, and how many of each make an inch."""

MOST_COLOURS = 256
"""The largest palette, as in an indexed file."""

_PAPERS = {
    "a0": "841x1189mm",
    "a1": "594x841mm",
    "a2": "420x594mm",
    "a3": "297x420mm",
    "a4": "210x297mm",
    "a5": "148x210mm",
    "a6": "105x148mm",
    "letter": "8.5x11in",
    "legal": "8.5x14in",
    "tabloid": "11x17in",
}

_LISTED_COLOUR = re.compile(r"\w*\(.*?\)|\d{1,3}\b(?:[ ,]+\d{1,3}\b)*|(?<=\s);|[^\s,;+]+")
"""rgb(...), bare channels or a word. A semicolon after a space parts nothing, and is no colour."""


class Box(NamedTuple):
    """A size to fit into."""

    width: float
    height: float
    unit: str


def plain(value: object) -> object:
    """With NumPy's arrays and numbers as Python's own, so that a pixel is a colour."""
    if isinstance(value, tuple | list):
        return tuple(map(plain, value))
    return plain(value.tolist()) if hasattr(value, "tolist") else value


def _word(value: object, joint: str = ",") -> str:
    """A value as it could be typed, with `joint` between the parts of a tuple."""
    parts = value if isinstance(value, tuple | list) else [value]
    return joint.join(map(str, parts)).strip().lower()


def _decimal(value: object) -> float:
    """The number, or NaN, which is in no range."""
    text = _word(value, " ")
    # A decimal comma is taken, unless it could as well be separating thousands.
    if not re.fullmatch(r"[1-9]\d{0,2},\d{3}", text):
        text = text.replace(",", ".")
    return float(text) if re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", text) else math.nan


def whole(least: int, most: float = math.inf) -> Check:
    def check(value: object) -> int:
        # "16.0" is 16, but "1.000" may be a thousand.
        match = re.fullmatch(r"([+-]?\d{1,100})([.,]0{1,2})?", _word(value, " "))
        if match and least <= int(match[1]) <= most:
            return int(match[1])
        span = f"of at least {least}" if most == math.inf else f"from {least} to {most}"
        raise ValueError(f"a whole number {span}")

    return check


def number(least: float, most: float = math.inf) -> Check:
    def check(value: object) -> float:
        parsed = _decimal(value)
        if least <= parsed <= most and math.isfinite(parsed):
            return parsed
        span = f"of at least {least}" if most == math.inf else f"from {least} to {most}"
        raise ValueError(f"a number {span}")

    return check


def choice(*words: str) -> Check:
    def check(value: object) -> str:
        if _word(value) in words:
            return _word(value)
        raise ValueError(f"{', '.join(words[:-1])} or {words[-1]}")

    return check


def word_or(word: str, other: Check) -> Check:
    def check(value: object) -> object:
        try:
            return word if _word(value) == word else other(value)
        except ValueError as error:
            raise ValueError(f"{word} or {error}") from None

    return check


def or_none(other: Check) -> Check:
    """The word "none" unsets an option, as when a flag overrides config.txt."""
    return lambda value: None if _word(value) == "none" else other(value)


def switch(value: object) -> bool:
    if _word(value) in ("yes", "y", "true", "on", "1"):
        return True
    if _word(value) in ("no", "n", "false", "off", "0"):
        return False
    raise ValueError("yes or no")


def rgba(value: object) -> tuple[int, ...]:
    from PIL.ImageColor import getrgb

    if re.fullmatch(r"(0x)?[0-9a-f]{6}([0-9a-f]{2})?", text := _word(value)):
        text = "#" + text.removeprefix("0x")
    try:
        if re.fullmatch(r"\(?\d+([ ,]+\d+){2,3}\)?", text):
            channels = tuple(map(int, re.findall(r"\d+", text)))
        else:
            channels = (0, 0, 0, 0) if text == "transparent" else getrgb(text)
    except ValueError:
        channels = ()
    if channels and max(channels) <= 255:
        return (*channels, 255)[:4]
    raise ValueError("a colour such as magenta, #ff00ff or 255,0,255")


def rgb(value: object) -> tuple[int, ...]:
    channels = rgba(value)
    if channels[3] < 255:
        raise ValueError("an opaque colour")
    return channels[:3]


def keys(value: object) -> tuple[object, ...]:
    """One colour, or several: in a list, or in a text that parts them in any usual way."""
    if isinstance(value, str):
        value = _LISTED_COLOUR.findall(value) or [value]
    several = value if isinstance(value, tuple | list) and value else [value]
    if any(_word(part).isdigit() and len(_word(part)) <= 3 for part in several):
        several = [value]  # These are the channels of one colour.
    return tuple(dict.fromkeys(map(word_or("corner", rgb), several)))


def pitch(value: object) -> float | tuple[float, float]:
    """One size, or a width and a height."""
    sides = re.split("[x×*]", _word(value, "x"))
    try:
        width, height = map(number(1), sides if len(sides) > 1 else [*sides, *sides])
    except ValueError:
        raise ValueError("a number of at least 1, or two such as 5x6") from None
    return width if width == height else (width, height)


def extent(value: object) -> tuple[int, int]:
    """Width and height; one number is both."""
    sides = re.split("[x×*,]", _word(value))
    try:
        width, height = map(whole(1), sides if len(sides) > 1 else [*sides, *sides])
    except ValueError:
        raise ValueError("a width and a height in pixels, such as 16x16") from None
    return width, height


def length(value: object) -> tuple[float, str]:
    text = _word(value, "")
    amount, unit = _decimal(text[:-2]), text[-2:]
    if unit in UNITS and 0 < amount < math.inf:
        return amount, unit
    raise ValueError(f"a length with a unit ({', '.join(UNITS)}), such as 80mm")


def size(value: object) -> tuple[float, str] | Box:
    """A width, or a box: two sides with a unit after the second or after both, or a paper."""
    text = "{}x{}{}".format(*value) if isinstance(value, tuple) and len(value) == 3 else value
    first, *others = re.split(r"\s*(?:(?<!p)x|[×*])\s*", _PAPERS.get(_word(text), _word(text)))
    try:
        if not others:
            return length(value)
        ((height, unit),) = map(length, others)
        return Box(length(first.removesuffix(unit) + unit)[0], height, unit)
    except ValueError:
        raise ValueError(
            f"a length with a unit ({', '.join(UNITS)}), such as 80mm, "
            "or a box, such as 80x60mm, A4 or letter"
        ) from None


def distance(*, or_zero: bool = False) -> Check:
    """A length, or a number of art pixels, whose unit is empty."""

    def check(value: object) -> tuple[float, str]:
        text = _word(value, "")
        if or_zero and _decimal(text[:-2] if text[-2:] in UNITS else text) == 0:
            return 0.0, ""
        try:
            return (_decimal(text), "") if 0 < _decimal(text) < math.inf else length(text)
        except ValueError as error:
            least = "from 0 up" if or_zero else "above 0"
            raise ValueError(f"a number of art pixels {least}, or {error}") from None

    return check


def formats(value: object) -> tuple[str, ...]:
    named = set(map(format_named, re.findall(r"[^\s,;.+]+", _word(value))))
    if named and named <= {*FORMATS, SAME}:
        return tuple(kind for kind in (*FORMATS, SAME) if kind in named)
    raise ValueError(f"{', '.join(FORMATS)} or {SAME}, or several such as svg,png")


def pattern(value: object) -> str:
    """What a result is called, with {name} for the name of its source."""
    text = re.sub(r"{\s*name\s*}", "{name}", str(value).strip(), flags=re.IGNORECASE)
    if "{name}" not in text or re.search(r"[{}/\\\0]", text.replace("{name}", "")):
        raise ValueError("a file's name with {name} in it and no folder, such as {name}@4x")
    if format_named(os.path.splitext(text)[1]) in FORMATS:
        raise ValueError("a name without a suffix, which --format gives")
    return text


def _path(noun: str) -> Check:
    def check(value: object) -> Path:
        if isinstance(value, str | os.PathLike) and str(value).strip() and "\0" not in str(value):
            return Path(os.path.expanduser(value))
        raise ValueError(noun)

    return check


folder, file = _path("a folder"), _path("a file")


def colours(value: object) -> object:
    """How many, or a palette: its file, or from Python the colours themselves."""
    if isinstance(value, tuple | list) and value:
        return tuple(map(rgb, value))
    if isinstance(value, str | os.PathLike) and re.search(r"[^\s\d.,+-]", str(value)):
        return file(value)
    try:
        return whole(1, MOST_COLOURS)(value)
    except ValueError as error:
        raise ValueError(f"{error}, or a palette's file") from None


def hints(value: object) -> object:
    """From Python, the file's JSON value itself will do."""
    if isinstance(value, str) and _word(value) in ("auto", "none"):
        return _word(value)
    return value if isinstance(value, Mapping) else file(value)
