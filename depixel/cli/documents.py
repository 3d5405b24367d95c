"""Read the SVG files that a command names."""

from pathlib import Path

from depixel.cli.console import standard_input
from depixel.errors import unreadable


def read_document(name: str) -> bytes:
    try:
        return standard_input() if name == "-" else Path(name).read_bytes()
    except OSError as error:
        raise unreadable(error) from error
