"""Prints, in Markdown, how near depixel and its peers come to shapes with a known outline."""

import argparse
from collections.abc import Iterator, Sequence

from benchmarks.common import positive, print_table
from benchmarks.quality.figures import MEANINGS, Figures, measure
from benchmarks.quality.shapes import KINDS, Line, Shape, material
from benchmarks.quality.tools import SCALE, Tool, tools
from benchmarks.quality.truth import measure_truth


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.quality", description=__doc__)
    parser.add_argument("--seed", type=positive, default=1, help="chooses the shapes (1)")
    parser.add_argument("--count", type=positive, default=20, help="shapes of each kind (20)")
    arguments = parser.parse_args()
    shapes, lines = material(arguments.seed, arguments.count)

    kinds = ", ".join(kind.__name__.replace("_", " ") for kind in KINDS)
    print(f"Seed {arguments.seed}: {len(shapes)} shapes ({kinds}) and {len(lines)} lines.")
    print(f"Results are judged at {SCALE}×. Lengths are in source pixels, and lower is better.")
    print_table(["Tool", *MEANINGS], _rows([t for t in tools() if t.installed], shapes, lines))
    print()
    for name, meaning in MEANINGS.items():
        print(f"- {name}: {meaning}")
    print()
    for tool in tools():
        print(f"- {tool.name}: {tool.setting if tool.installed else 'left out, not installed'}")


def _rows(
    chosen: Sequence[Tool], shapes: Sequence[Shape], lines: Sequence[Line]
) -> Iterator[list[str]]:
    for tool in chosen:
        yield _row(tool.name, measure(tool.enlarge, shapes, lines))
    yield _row("the true shapes (error of measurement)", measure_truth(shapes, lines))


def _row(name: str, figures: Figures) -> list[str]:
    return [name, *(f"{figures[key]:.3f}" if key in figures else "n/a" for key in MEANINGS)]


if __name__ == "__main__":
    main()
