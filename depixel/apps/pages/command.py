"""The command line that gives a result, quoted for this system's shell."""

import os
import re
import shlex
import sys
from pathlib import Path

from depixel.options import DECLARATIONS, RUNNING, Options


def command_line(source: Path, output: str, options: Options) -> str:
    words = ["depixel", _word(source), "-o", _word(Path(output))]
    for name, declared in DECLARATIONS.items():
        value = getattr(options, name)
        matters = declared.group != RUNNING or name == "no_limits"
        if matters and value != getattr(Options, name):
            for each in value if name == "key" else [value]:
                words.append("--" + name.replace("_", "-"))
                if declared.placeholder:
                    words.append(_word(each if isinstance(each, Path) else typed(name, each)))
    return " ".join(words)


def typed(name: str, value: object) -> str:
    """A parsed value as a person would type it."""
    if not isinstance(value, tuple):
        return "" if value is None else str(value).removesuffix(".0")
    numbers = [typed(name, part) for part in value if not isinstance(part, str)]
    unit = "".join(part for part in value if isinstance(part, str))
    return ("," if name in ("key", "background") else "x").join(numbers) + unit


def _word(value: Path | str) -> str:
    word = str(value)
    # These could be taken for a flag, standard input, a home folder, or a word such as "check".
    if isinstance(value, Path) and (word.startswith(("-", "~")) or word.isalnum()):
        word = os.path.join(os.curdir, word)
    if sys.platform == "win32":
        # Double quotes serve cmd and PowerShell alike, unless PowerShell would look inside them.
        if re.search("[$`“”„]", word):
            return "'" + re.sub("(['‘’‚‛])", r"\1\1", word) + "'"
        return word if re.fullmatch(r"[\w.\\/:+-]+", word) else f'"{word}"'
    if word.isprintable():
        return shlex.quote(word)
    # Control codes and bytes that are no text would not survive a clipboard or a terminal.
    escapes = (
        chr(byte) if 32 <= byte < 127 and byte not in b"'\\" else f"\\{byte:03o}"
        for byte in os.fsencode(word)
    )
    return f"$'{''.join(escapes)}'"
