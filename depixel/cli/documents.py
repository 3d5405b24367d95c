"""Read the SVG files that a command names."""

from pathlib import Path

from depixel.batch.files import cause
from depixel.cli.console import standard_input
from depixel.errors import InputError


def read_document(name: str) -> bytes:
    try:
        return standard_input() if name == "-" else Path(name).read_bytes()
    except OSError as error:
        raise InputError(f"cannot be read: {cause(error)}") from error
