"""Prints, in Markdown, how near depixel and its peers come to known shapes and drawings."""

import argparse
from collections.abc import Iterator, Sequence

import numpy as np

from benchmarks.common import positive, print_table
from benchmarks.quality import strokes, tones
from benchmarks.quality.drawings import SIDE, STYLES, Style, drawing
from benchmarks.quality.figures import MEANINGS, Figures, measure
from benchmarks.quality.shapes import KINDS, Line, Shape, material
from benchmarks.quality.tools import SCALE, Tool, tools
from benchmarks.quality.truth import measure_truth


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.quality", description=__doc__)
    tables = {"shapes": _print_shapes, "tones": _print_tones, "strokes": _print_strokes}
    parser.add_argument("--only", choices=tables, help="print just one table")
    parser.add_argument("--seed", type=positive, default=1, help="chooses the material (1)")
    parser.add_argument("--count", type=positive, default=20, help="cases of each kind (20)")
    arguments = parser.parse_args()
    for name in [arguments.only] if arguments.only else tables:
        tables[name](arguments.seed, arguments.count)


def _print_shapes(seed: int, count: int) -> None:
    shapes, lines = material(seed, count)
    kinds = ", ".join(kind.__name__.replace("_", " ") for kind in KINDS)
    print(f"Seed {seed}: {len(shapes)} shapes ({kinds}) and {len(lines)} lines.")
    print(f"Results are judged at {SCALE}×. Lengths are in source pixels, and lower is better.")
    print_table(["Tool", *MEANINGS], _rows([t for t in tools() if t.installed], shapes, lines))
    _print_key(MEANINGS, tools())


def _print_tones(seed: int, count: int) -> None:
    drawings = [drawing(rng) for rng in np.random.default_rng(seed).spawn(count)]

    def cell(tool: Tool, style: Style) -> str:
        return "{error:.2f} / {clutter:.2f}".format(
            **tones.measure_style(tool.enlarge, style, drawings)
        )

    print(f"Seed {seed}: {count} drawings, as {SIDE}×{SIDE} sprites in each style.")
    print("Each figure is error / clutter, and lower is better.")
    chosen = [tool for tool in tones.tone_tools() if tool.installed]
    rows = ([tool.name, *(cell(tool, style) for style in STYLES)] for tool in chosen)
    print_table(["Tool", *(style.__name__ for style in STYLES)], rows)
    _print_key(tones.MEANINGS, tones.tone_tools())


def _print_strokes(seed: int, count: int) -> None:
    cartoons = [strokes.cartoon(rng) for rng in np.random.default_rng(seed).spawn(count)]

    def row(tool: Tool) -> list[str]:
        figures = strokes.measure_strokes(tool.enlarge, cartoons)
        return [tool.name, *(f"{figures[name]:.2f}" for name in strokes.MEANINGS)]

    print(f"Seed {seed}: {count} cartoons, as {SIDE}×{SIDE} sprites with lines of one pixel.")
    print(f"Their true strokes are {strokes.WIDTH} pixel wide. Lower is better.")
    compared = strokes.stroke_tools()
    print_table(["Tool", *strokes.MEANINGS], (row(tool) for tool in compared if tool.installed))
    _print_key(strokes.MEANINGS, compared)


def _print_key(meanings: dict[str, str], compared: Sequence[Tool]) -> None:
    print()
    for name, meaning in meanings.items():
        print(f"- {name}: {meaning}")
    print()
    for tool in compared:
        print(f"- {tool.name}: {tool.setting if tool.installed else 'left out, not installed'}")
    print()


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
