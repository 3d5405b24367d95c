"""The command line that gives a result, as a POSIX shell reads it."""

import os
import shlex
from pathlib import Path

from depixel.options import DECLARATIONS, RUNNING, Options


def command_line(source: Path, output: str, options: Options) -> str:
    words = ["depixel", _file(str(source)), "-o", _file(output)]
    for name, declared in DECLARATIONS.items():
        value = getattr(options, name)
        matters = declared.group != RUNNING or name == "no_limits"
        if matters and value != getattr(Options, name):
            for each in value if name == "key" else [value]:
                words.append("--" + name.replace("_", "-"))
                if declared.placeholder:
                    words.append(_word(name, each))
    return " ".join(words)


def _word(name: str, value: object) -> str:
    return _file(str(value)) if isinstance(value, Path) else shlex.quote(_typed(name, value))


def _typed(name: str, value: object) -> str:
    """A parsed value as a person would type it."""
    if isinstance(value, tuple):
        separator = {"cells": "x", "grid": "x", "size": "", "offset": ""}.get(name, ",")
        return separator.join(_typed(name, part) for part in value)
    return str(value).removesuffix(".0")


def _file(path: str) -> str:
    # These could be taken for a flag, standard input, a home folder, or a word such as "check".
    if path.startswith(("-", "~")) or path.isalpha():
        path = os.path.join(os.curdir, path)
    if path.isprintable():
        return shlex.quote(path)
    # Control codes and bytes that are no text would not survive a clipboard or a terminal.
    escapes = (
        chr(byte) if 32 <= byte < 127 and byte not in b"'\\" else f"\\{byte:03o}"
        for byte in os.fsencode(path)
    )
    return f"$'{''.join(escapes)}'"
