"""What each `-o` stands for: a file, a stream, or a folder with some formats."""

import io
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import BinaryIO, NamedTuple, TypeAlias

from depixel.conversion.files import is_device
from depixel.errors import OptionError
from depixel.options import Options
from depixel.options.formats import DEFAULT_FORMATS, FORMATS, SAME, format_named
from depixel.read.decode import FOREIGN, SUFFIXES

Destination: TypeAlias = str | os.PathLike[str] | BinaryIO

_OTHER_SUFFIXES = SUFFIXES | FOREIGN | {".svgz", ".ps", ".ai", ".dxf", ".html", ".json"}
"""Whoever gives a name like this wants a file, not a folder."""


class Target(NamedTuple):
    format: str
    """It may be SAME."""
    path: Path | None
    """None for a stream."""
    pattern: str = ""
    """What the files in it are called, if it is a folder."""
    is_for_stages: bool = False


def targets_of(destinations: Sequence[Destination], options: Options) -> list[Target]:
    """Raises OptionError for those that cannot be written, or not with these options."""
    targets = list(dict.fromkeys(t for given in destinations for t in _targets(given, options)))
    formats = options.format or DEFAULT_FORMATS
    for format in () if destinations else formats:
        folder = Path("output_svg" if format == "svg" else "output")
        targets.append(Target(format, folder, options.name))
    if options.symbols and [(t.format, t.pattern) for t in targets] != [("svg", "")]:
        raise OptionError("--symbols writes one SVG file: name it, as in -o icons.svg")
    if options.name != Options.name and not any(target.pattern for target in targets):
        raise OptionError("--name is for the results in a folder, and -o names a file")
    for format in formats if options.debug else ():
        targets.append(Target(format.replace(SAME, "png"), options.debug, "{name}", True))
    return list(dict.fromkeys(targets))


def _targets(destination: Destination, options: Options) -> Iterator[Target]:
    if not isinstance(destination, str | os.PathLike):
        if isinstance(destination, io.TextIOBase) or not hasattr(destination, "write"):
            raise OptionError(
                f"an output is a path or a binary stream, not {type(destination).__name__}"
            )
        yield Target(_streamed(options), None)
        return
    text, path = os.fspath(destination), Path(destination)
    if not text:
        raise OptionError("the output's name is empty")
    suffix = "" if text.endswith(("/", os.sep)) or os.path.isdir(path) else path.suffix.lower()
    if format_named(suffix) in FORMATS:
        yield Target(format_named(suffix), path)
    elif is_device(path):
        yield Target(_streamed(options), path)
    elif suffix in _OTHER_SUFFIXES:
        raise OptionError(f"cannot write {text}: name a folder, or a .{', .'.join(FORMATS)} file")
    else:
        yield from (Target(name, path, options.name) for name in options.format or DEFAULT_FORMATS)


def _streamed(options: Options) -> str:
    name, *more = options.format or ("svg",)
    if more or (options.is_in_parts and not options.symbols):
        raise OptionError(
            "a stream takes one file: give one --format, and no --split or --layout separate"
        )
    return name
