"""Read config.txt as people type it and as their editors save it."""

import codecs
import re
import unicodedata
from pathlib import Path

from depixel.errors import OptionError, unreadable
from depixel.options import DECLARATIONS, did_you_mean, parse
from depixel.options.formats import FORMATS

_KEYS = ("language", "os", *DECLARATIONS)
_COMMENT = re.compile(r"\s*(#|;|//|\[.*\]\s*$|$)")
"""A line that says nothing, a section's heading included."""
_SETTING = re.compile(r"([^=:#;]*)[=:](.*)")
_QUOTES = "\"'`“”„‘’«»"
_VALUE = re.compile(
    rf"\s*(?:[{_QUOTES}](.*?)[{_QUOTES}]|(.*?))\s*[,;]?\s*(?:(?:(?<![^\W\d])#|;|\s//).*)?"
)
"""A value, quoted or bare, and then perhaps a comment. A # after a letter belongs to the word."""
_HEX_COLOUR = re.compile(r"\s*(#[0-9a-f]{3,8})\s*[,;]?(?:\s*(?:#|;|//).*)?", re.IGNORECASE)
_FORMAT_LIST = re.compile(rf";(?=([\s,;.]*({'|'.join(FORMATS)}))+\s*($|[#;{_QUOTES}]|//))", re.I)
"""A semicolon that only formats follow separates them, and starts no comment."""
_COLOUR_LIST = re.compile(r"\s*#?[\w,]+(\s*\+\s*#?[\w,]+)+")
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
        elif key == "language" and not re.fullmatch(r"python[ \d.]*", value or "", re.IGNORECASE):
            warnings.append(f"{where}: language is {value!r}, but depixel runs only in Python")
        elif key in DECLARATIONS:
            # A switch's name alone turns it on, as its flag does.
            bare = "" if DECLARATIONS[key].placeholder else "yes"
            try:
                parsed = parse(key, bare if value is None else value)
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
    try:
        text = data.decode(_encoding(data))
    except UnicodeDecodeError:
        text = data.decode("cp1252", "replace")
    if len(data) > _LARGEST or "\0" in text or text.startswith("{\\rtf"):
        raise OptionError(f"{path}: this is not a plain text file of options; save it as UTF-8")
    # Byte order marks, also those of files that were joined, and other invisible characters.
    return re.sub("[\ufeff\u200b\u200e\u200f\u2060\x1a]", "", text)


def _encoding(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if b"\0" in data:
        return "utf-16-be" if data[::2].count(0) > data[1::2].count(0) else "utf-16-le"
    return "utf-8"


def _setting(line: str) -> tuple[str, str | None]:
    """A line's key, and its value if it has one."""
    line = line.translate({ord("＝"): "=", ord("："): ":"}).strip()
    match = _SETTING.fullmatch(line)
    if match and (_key(match[1]) in _KEYS or _key(line.split()[0]) not in _KEYS):
        return _key(match[1]), _value(match[2], _key(match[1]))
    # Without a separator, the line may be a flag as it is typed on the command line.
    first, *rest = line.split(None, 1)
    if _key(first) in _KEYS:
        return _key(first), _value("".join(rest), _key(first)) or None
    return _key(_value(line, "")), None


def _key(text: str) -> str:
    words = unicodedata.normalize("NFKC", text).strip().strip(_QUOTES).lower().lstrip("-–—")
    return re.sub(r"[\s_-]+", "_", words.strip())


def _value(text: str, key: str) -> str:
    takes = DECLARATIONS[key].placeholder if key in DECLARATIONS else ""
    # Full-width letters and digits are the plain ones, except in a name.
    text = text if takes.startswith(("FOLDER", "FILE")) else unicodedata.normalize("NFKC", text)
    if key == "format":
        text = _FORMAT_LIST.sub(",", text)
    if key == "key" and (several := _COLOUR_LIST.match(text)):
        return several[0]
    match = ("COLOR" in takes and _HEX_COLOUR.fullmatch(text)) or _VALUE.fullmatch(text)
    return next(group for group in match.groups() if group is not None).strip() if match else text
