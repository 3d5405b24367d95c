"""Checks for options' values.

A check takes a value as it is typed or as Python passes it, and returns its one parsed form,
which it also accepts. Otherwise it raises ValueError, with words that can follow "must be".
"""

import math
import os
import re
from collections.abc import Callable, Mapping
from numbers import Integral
from pathlib import Path
from typing import Any

from depixel.options.formats import FORMATS

Check = Callable[[Any], Any]

UNITS = ("mm", "cm", "in", "pt", "pc", "px")
"""SVG's absolute units of length."""


def plain(value: object) -> object:
    """With NumPy's arrays and numbers as Python's own, so that a pixel is a colour."""
    if isinstance(value, tuple | list):
        return tuple(map(plain, value))
    return plain(value.tolist()) if hasattr(value, "tolist") else value


def _word(value: object) -> str:
    return str(value).strip().lower()


def _decimal(value: object) -> float:
    """The number, or NaN, which is in no range."""
    text = _word(value)
    # A decimal comma is taken, unless it could as well be separating thousands.
    if not re.fullmatch(r"[1-9]\d{0,2},\d{3}", text):
        text = text.replace(",", ".")
    return float(text) if re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", text) else math.nan


def whole(least: int, most: float = math.inf) -> Check:
    def check(value: object) -> int:
        if isinstance(value, Integral) and not isinstance(value, bool):
            value = int(value)
        # "16.0" is 16, but "1.000" may be a thousand.
        match = re.fullmatch(r"([+-]?\d{1,100})([.,]0{1,2})?", _word(value))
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

    text = ",".join(map(str, value)) if isinstance(value, tuple | list) else _word(value)
    if re.fullmatch(r"(0x)?[0-9a-f]{6}([0-9a-f]{2})?", text):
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
    """One colour, or several in a list or joined by "+"."""
    if isinstance(value, str):
        value = value.split("+")
    is_list = isinstance(value, tuple | list) and all(
        isinstance(part, str | tuple | list) and not _word(part).isdigit() for part in value
    )
    several = value if is_list and isinstance(value, tuple | list) and value else [value]
    return tuple(dict.fromkeys(map(word_or("corner", rgb), several)))


def pitch(value: object) -> float | tuple[float, float]:
    """One size, or a width and a height."""
    sides = value if isinstance(value, tuple | list) else re.split("[x×*]", _word(value))
    try:
        width, height = map(number(1), sides if len(sides) > 1 else [*sides, *sides])
    except ValueError:
        raise ValueError("a number of at least 1, or two such as 5x6") from None
    return width if width == height else (width, height)


def extent(value: object) -> tuple[int, int]:
    """Width and height; one number is both."""
    sides = value if isinstance(value, tuple | list) else re.split("[x×*,]", _word(value))
    try:
        width, height = map(whole(1), sides if len(sides) > 1 else [*sides, *sides])
    except ValueError:
        raise ValueError("a width and a height in pixels, such as 16x16") from None
    return width, height


def length(value: object) -> tuple[float, str]:
    text = "".join(map(str, value)) if isinstance(value, tuple | list) else _word(value)
    amount, unit = _decimal(text[:-2]), text[-2:]
    if unit in UNITS and 0 < amount < math.inf:
        return amount, unit
    raise ValueError(f"a length with a unit ({', '.join(UNITS)}), such as 80mm")


def distance(value: object) -> tuple[float, str]:
    """A length, or a number of art pixels, whose unit is empty."""
    text = "".join(map(str, value)) if isinstance(value, tuple | list) else _word(value)
    try:
        return (_decimal(text), "") if 0 < _decimal(text) < math.inf else length(text)
    except ValueError as error:
        raise ValueError(f"a number of art pixels above 0, or {error}") from None


def formats(value: object) -> tuple[str, ...]:
    text = " ".join(map(str, value)) if isinstance(value, tuple | list) else str(value)
    named = set(re.findall(r"[^\s,.+]+", text.lower()))
    if named and named.issubset(FORMATS):
        return tuple(kind for kind in FORMATS if kind in named)
    *most, last = FORMATS
    raise ValueError(f"{', '.join(most)} or {last}, or several such as svg,png")


def _path(noun: str) -> Check:
    def check(value: object) -> Path:
        if isinstance(value, str | os.PathLike) and str(value).strip() and "\0" not in str(value):
            return Path(os.path.expanduser(value))
        raise ValueError(noun)

    return check


folder, file = _path("a folder"), _path("a file")


def hints(value: object) -> object:
    """From Python, the file's JSON value itself will do."""
    if isinstance(value, Mapping):
        return value
    return (
        _word(value) if isinstance(value, str) and _word(value) in ("auto", "none") else file(value)
    )
