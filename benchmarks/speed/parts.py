"""The comparisons. Each prints its own tables."""

import sys
import sysconfig
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

from PIL import Image

from benchmarks import vtracing
from benchmarks.common import png, print_table
from benchmarks.speed import work
from benchmarks.speed.pictures import MAP, SCREEN, Size, checkerboard, noise, spiral, tiled
from benchmarks.speed.stages import OTHER, seconds_by_stage
from benchmarks.speed.timing import Cost, Task, fresh_process, race

Sprites = list[Image.Image]

UPSCALE = 16

# Short work is repeated more often, because one disturbance is a larger share of it.
_SHORT = 3


def each_sprite(sprites: Sprites, rounds: int) -> None:
    _against_vtracer(f"median of {len(sprites)} sprites", sprites, rounds * _SHORT)


def screen(sprites: Sprites, rounds: int) -> None:
    _against_vtracer(_name(SCREEN), [tiled(sprites, SCREEN)], rounds)


def large_map(sprites: Sprites, rounds: int) -> None:
    _against_vtracer(_name(MAP), [tiled(sprites, MAP)], rounds)


def scaling(sprites: Sprites, rounds: int) -> None:
    pictures: dict[str, Callable[[Size], Image.Image]] = {
        "tiled sprites": partial(tiled, sprites),
        "noise": noise,
        "checkerboard": checkerboard,
        "spiral": spiral,
    }

    def rows() -> Iterator[list[str]]:
        for name, make in pictures.items():
            small, large = race(
                [[partial(work.to_svg, png(make(s)))] for s in (SCREEN, MAP)], rounds
            )
            growth = large.seconds / small.seconds * (SCREEN[0] * SCREEN[1]) / (MAP[0] * MAP[1])
            yield [name, *_cells(small), *_cells(large), f"{growth:.2f}×"]

    header = [_name(SCREEN), "peak", _name(MAP), "peak", "time per pixel, large against small"]
    print_table(["Pixels to SVG", *header], rows())


def startup(sprites: Sprites, rounds: int) -> None:
    middling = sorted(sprites, key=lambda sprite: sprite.width * sprite.height)[len(sprites) // 2]
    script = str(Path(sysconfig.get_path("scripts"), "depixel"))
    commands = {
        'python -c "import numpy, PIL.Image"': [sys.executable, "-c", "import numpy, PIL.Image"],
        "depixel sprite.png -o sprite.svg": [script, "sprite.png", "-o", "sprite.svg"],
    }
    with tempfile.TemporaryDirectory() as folder:
        middling.save(Path(folder, "sprite.png"))
        tasks = [[partial(work.run_command, command, folder)] for command in commands.values()]
        costs = race(tasks, 1 + rounds * _SHORT)  # The first round writes the bytecode.
    print_table(
        [f"Whole process, {_name(middling.size)} sprite", "time", "against the imports"],
        (
            [f"`{name}`", _time(cost.seconds), f"{cost.seconds / costs[0].seconds:.2f}×"]
            for name, cost in zip(commands, costs, strict=True)
        ),
    )


def raster(sprites: Sprites, rounds: int) -> None:
    svg = work.to_svg(png(tiled(sprites, SCREEN)))
    size = (SCREEN[0] * UPSCALE, SCREEN[1] * UPSCALE)
    peer = f"CairoSVG {work.OVERSIZE}× larger, reduced by Pillow"
    ways = {
        "depixel": work.render,
        f"{peer}, through `svg2png`": work.render_through_svg2png,
        f"{peer}, straight from Cairo's memory": work.render_through_surface,
    }
    tasks = {name: [partial(way, svg, size)] for name, way in ways.items()}
    _compare(f"SVG to PNG, {_name(SCREEN)} at {UPSCALE}×", tasks, rounds)


def shading(sprites: Sprites, rounds: int) -> None:
    file = png(tiled(sprites, SCREEN))
    for kind, convert in ("SVG", work.to_svg), ("PNG", work.to_png):
        tasks = {
            "flat": [partial(convert, file, "flat")],
            "smooth": [partial(convert, file, "smooth")],
        }
        _compare(f"Shading, pixels to {kind}, {_name(SCREEN)}", tasks, rounds)


def outline(sprites: Sprites, rounds: int) -> None:
    for name, pictures, times in (
        (f"median of {len(sprites)} sprites", sprites, rounds * _SHORT),
        (_name(SCREEN), [tiled(sprites, SCREEN)], rounds),
    ):
        tasks = {
            label: [partial(work.to_svg, png(picture), outline=width) for picture in pictures]
            for label, width in (("flat", None), ("`--outline 0.5`", 0.5))
        }
        _compare(f"Strokes, pixels to SVG, {name}", tasks, times)


def cells(sprites: Sprites, rounds: int) -> None:
    file = png(tiled(sprites, SCREEN))
    tasks = {
        "whole": [partial(work.to_svg, file)],
        "by cells of 16×16": [partial(work.sheet_to_svg, file, (16, 16))],
    }
    _compare(f"A sheet, pixels to SVG, {_name(SCREEN)}", tasks, rounds)


PARTS: dict[str, Callable[[Sprites, int], None]] = {
    "sprites": each_sprite,
    "screen": screen,
    "map": large_map,
    "cells": cells,
    "scaling": scaling,
    "startup": startup,
    "raster": raster,
    "shading": shading,
    "outline": outline,
}


def _against_vtracer(name: str, pictures: Sprites, rounds: int) -> None:
    """Both start from a PNG in memory. Enlarging vtracer's input is not counted against it."""
    tasks = {"depixel": [partial(work.to_svg, png(picture)) for picture in pictures]}
    if vtracing.version():
        tasks["vtracer"] = [
            partial(vtracing.vtrace, png(picture, vtracing.ENLARGEMENT), vtracing.KEEP_PIXELS)
            for picture in pictures
        ]
    _compare(f"Pixels to SVG, {name}", tasks, rounds)
    _print_stages(tasks["depixel"], rounds)


def _compare(title: str, contenders: Mapping[str, Sequence[Task]], rounds: int) -> None:
    costs = race(list(contenders.values()), rounds)
    print_table(
        [title, "time", "peak", f"time against {next(iter(contenders))}"],
        (
            [name, *_cells(cost), f"{cost.seconds / costs[0].seconds:.2f}×"]
            for name, cost in zip(contenders, costs, strict=True)
        ),
    )


def _print_stages(tasks: Sequence[Task], rounds: int) -> None:
    with fresh_process() as process:
        spent = process.submit(seconds_by_stage, tasks, rounds).result()
    total = sum(spent.values())
    shown = {stage: t for stage, t in spent.items() if stage != OTHER and t >= total / 100}
    rows = sorted(shown.items(), key=lambda row: -row[1])
    rows.append((OTHER, total - sum(shown.values())))
    print_table(
        ["Stage", "mean time, while sampled", "share"],
        ([stage, _time(seconds), f"{seconds / total:.0%}"] for stage, seconds in rows),
    )


def _cells(cost: Cost) -> tuple[str, str]:
    return _time(cost.seconds), f"{cost.megabytes:.0f} MB"


def _time(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.1f} ms"


def _name(size: Size) -> str:
    return f"{size[0]}×{size[1]}"
