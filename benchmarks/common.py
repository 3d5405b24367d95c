"""What both benchmarks need: their arguments, pictures as files, and Markdown."""

import argparse
import io
from collections.abc import Iterable, Sequence

from PIL import Image


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"must be a whole number from 1 up, not {text!r}")
    return int(text)


def png(image: Image.Image, enlargement: int = 1) -> bytes:
    """The image as a PNG file, enlarged by nearest neighbour."""
    size = (image.width * enlargement, image.height * enlargement)
    file = io.BytesIO()
    image.resize(size, Image.Resampling.NEAREST).save(file, "png", compress_level=1)
    return file.getvalue()


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Rows are printed as they come, since one may take minutes to measure."""
    print(f"\n| {' | '.join(header)} |\n|---|{'--:|' * (len(header) - 1)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
