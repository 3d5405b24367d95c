"""What `--grid auto` does to native art: `python -m benchmarks.grids FOLDER...`.

Each PNG under the folders is read alone, and then placed at random on a clear canvas and on a plain
one. Every reading that changes it is listed, and the exit status is 1 if there is any. A game may
hold pictures that really are enlarged, so look at those that are listed.
"""

import argparse
import random
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.common import positive, print_table
from depixel.arrays import Pixels
from depixel.options import Options
from depixel.read.colours import without_hidden
from depixel.read.grid import recover

SCREEN = 320, 240
OUTCOMES = "left", "suggested", "changed"


def placings(path: Path) -> Iterator[tuple[str, Pixels]]:
    """The picture alone and on each canvas, which is a screen or else a little larger than it."""
    with Image.open(path) as file:
        image = file.convert("RGBA")
    yield "alone", without_hidden(np.asarray(image))
    rng = random.Random(path.name)
    for name, colour in ("clear", (0, 0, 0, 0)), ("plain", (*rng.randbytes(3), 255)):
        width, height = max(SCREEN[0], image.width + 40), max(SCREEN[1], image.height + 40)
        canvas = Image.new("RGBA", (width, height), colour)
        corner = rng.randint(0, width - image.width), rng.randint(0, height - image.height)
        canvas.alpha_composite(image, corner)
        yield name, without_hidden(np.asarray(canvas))


def outcomes(paths: list[Path]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for path in paths:
        for placing, pixels in placings(path):
            art = recover(pixels[None], Options())
            if np.array_equal(art.frames[0], pixels):
                counts["suggested" if art.notes else "left"] += 1
            else:
                counts["changed"] += 1
                print(f"{path}, {placing}: {'; '.join(art.notes)}", flush=True)
    return counts


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.grids", description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--count", type=positive, help="sample so many pictures of each folder")
    arguments, results = parser.parse_args(), {}
    for folder in arguments.folders:
        paths = sorted(path for path in folder.rglob("*.png") if path.is_file())
        if not paths:
            parser.error(f"there is no PNG under {folder}")
        random.Random(0).shuffle(paths)
        results[folder.name] = outcomes(paths[: arguments.count])
    rows = ([name, *(str(counts[key]) for key in OUTCOMES)] for name, counts in results.items())
    print_table(["Readings", *OUTCOMES], rows)
    return any(counts["changed"] for counts in results.values())


if __name__ == "__main__":
    sys.exit(main())
