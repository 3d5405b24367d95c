"""Read config.txt as people type it and as their editors save it."""

import json
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from depixel.errors import OptionError, unreadable
from depixel.options import DECLARATIONS, did_you_mean, parse

_KEYS = ("language", "os", *DECLARATIONS)
_COMMENT = re.compile(r"\s*(#|;|//|\[.*\]\s*$|$)")
"""A line that says nothing, a section's heading included."""
_SETTING = re.compile(r"([^=:#;]*)[=:](.*)")
_QUOTES = "\"'`“”„‘’«»"
_QUOTED = re.compile(rf"(?:^|(?<=[,;+]) *)[{_QUOTES}](.*?)[{_QUOTES}](?!\w)")
_HEX_COLOUR = re.compile(r"(^|[,+]\s*)#[0-9a-f]{3,}\b", re.IGNORECASE)
_VALUE_END = re.compile(r"(?<![^\W\d])#|;|\s//|$")
"""Where a comment may start. A # after a letter belongs to the word."""
_PYTHON = re.compile(r"(python|ｐｙｔｈｏｎ)[ \d.]*", re.IGNORECASE)
_LISTS = ("key", "format")
_SECOND_SETTING = re.compile(r"\S;\s*([\w -]+?)\s*[=:]")
_LARGEST = 1 << 20
"""Bytes. A thousand times any real config: a larger file was named by mistake."""


def read_config(path: Path) -> tuple[dict[str, object], list[str]]:
    """The parsed options, and warnings. A bad value raises OptionError with its line."""
    settings: dict[str, object] = {}
    lines: dict[str, int] = {}
    warnings = []
    for number, line in enumerate(re.split(r"\r*\n|\r", _text(path)), 1):
        if _COMMENT.match(line):
            continue
        key, value = _setting(line)
        where = f"{path}, line {number}"
        if (second := _SECOND_SETTING.search(line)) and _key(second[1]) in DECLARATIONS:
            warnings.append(f"{where}: {second[1]} is in a comment; give it a line of its own")
        if key not in _KEYS:
            warnings.append(f"{where}: unknown key {key!r} is ignored{did_you_mean(key, _KEYS)}")
        elif key == "language" and not _PYTHON.fullmatch(value := next(_readings(value))):
            warnings.append(f"{where}: language is {value!r}, but depixel runs only in Python")
        elif key in DECLARATIONS:
            try:
                parsed = _parsed(key, value)
            except OptionError as error:
                raise OptionError(f"{where}: {error}") from None
            if settings.get(key, parsed) != parsed:
                warnings.append(f"{where}: {key} is set again, which overrides line {lines[key]}")
            settings[key], lines[key] = parsed, number
    return settings, warnings


def _text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(_LARGEST + 1)
    except OSError as error:
        raise OptionError(f"{path}: {unreadable(error)}") from None
    # JSON has the same choice to make: UTF-8, UTF-16 or UTF-32, with a byte order mark or none.
    text = data.decode(json.detect_encoding(data), "replace")
    if len(data) > _LARGEST or "\0" in text or text.startswith("{\\rtf"):
        raise OptionError(f"{path}: this is not a plain text file of options; save it as UTF-8")
    # Byte order marks, also those of files that were joined, and other invisible characters.
    return re.sub("[\ufeff\u200b\u200e\u200f\u2060\x1a]", "", text)


def _setting(line: str) -> tuple[str, str]:
    """A line's key, and all that follows it."""
    line = line.translate({ord("＝"): "=", ord("："): ":"}).strip()
    # Without a separator, the line may be a flag as it is typed on the command line.
    first, *rest = line.split(None, 1)
    match = _SETTING.fullmatch(line)
    if match and (_key(match[1]) in _KEYS or _key(first) not in _KEYS):
        return _key(match[1]), match[2]
    if _key(first) in _KEYS:
        return _key(first), "".join(rest)
    return _key(next(_readings(line))), ""


def _key(text: str) -> str:
    words = unicodedata.normalize("NFKC", text).strip().strip(_QUOTES).lower().lstrip("-–—")
    return re.sub(r"[\s_-]+", "_", words.strip())


def _parsed(key: str, text: str) -> object:
    takes = DECLARATIONS[key].placeholder
    # Full-width letters and digits are the plain ones, except in a name.
    text = text if re.search("FOLDER|FILE|PATTERN", takes) else unicodedata.normalize("NFKC", text)
    readings = _readings(text, "COLOR" in takes)
    if "\ufffd" in (value := next(readings)):
        raise OptionError(f"the value of {key} is not UTF-8; save the file as UTF-8")
    # A switch's name alone turns it on, as its flag does.
    parsed = parse(key, value if value or takes else "yes")
    # What looks like a comment is more of a list if it reads as that: "svg; png", "#f0f #0f0".
    with suppress(OptionError):
        for value in readings if key in _LISTS else ():
            parsed = parse(key, value)
    return parsed


def _readings(text: str, has_colours: bool = False) -> Iterator[str]:
    """A value without its quotes, up to each place where a comment may start."""
    text = masked = text.strip()
    for whole in (_QUOTED, _HEX_COLOUR) if has_colours else (_QUOTED,):
        masked = whole.sub(lambda match: "0" * len(match[0]), masked)
    for end in _VALUE_END.finditer(masked):
        yield _QUOTED.sub(r"\1", text[: end.start()].strip().rstrip(",")).strip()
