"""All that the gallery shows of one picture."""

import base64
import zlib
from collections.abc import Callable
from dataclasses import replace
from itertools import product
from typing import get_args

from depixel.apps.pages.command import command_line
from depixel.apps.pages.source import remarks, source_data
from depixel.conversion.drawings import Drawing, drawings
from depixel.conversion.jobs import Job, attempt
from depixel.errors import DepixelError
from depixel.options import CurveMethod, Options, Shading
from depixel.read import Picture, read
from depixel.scene import Scene
from depixel.stages import curve_overlay, step_overlays
from depixel.stages.marks import Mark, document, group

MOST_STAGED = 512 * 256
"""The most art pixels whose stages are included. Those grow with the area, not the detail."""

Texts = dict[str, int]
"""SVGs, each with the number that stands for it. Many variants share one, or share their stages."""


def send_entry(job: Job, send: Callable[[dict[str, object] | DepixelError], None]) -> None:
    with attempt(send):
        options = replace(job.options, split=False, symbols=False)
        send(_entry(read(job.source, options), job, options))


def _entry(picture: Picture, job: Job, options: Options) -> dict[str, object]:
    """A picture's part of the page's data. Each SVG is packed until it is looked at."""
    texts: Texts = {}
    # If the variant that was asked for fails, so does the picture. Any other only says why.
    drawing, asked = _variant(picture, job, options, texts)
    variants = {}
    for curves, shading in product(get_args(CurveMethod), get_args(Shading)):
        errors: list[DepixelError] = []
        with attempt(errors.append):
            chosen = replace(options, curves=curves, shading=shading)
            variant = asked if chosen == options else _variant(picture, job, chosen, texts)[1]
        variants[f"{curves} {shading}"] = {"error": str(errors[0])} if errors else variant
    return {
        "name": job.name.name,
        "path": str(job.name),
        "source": source_data(picture, drawing, options),
        "variants": variants,
        "packed": [base64.b64encode(zlib.compress(text.encode())).decode() for text in texts],
    }


def _variant(
    picture: Picture, job: Job, options: Options, texts: Texts
) -> tuple[Drawing, dict[str, object]]:
    """It goes the command's whole way, since even the tones depend on curves and shading."""
    (drawing,) = drawings(picture, options, job.hints, job.atlas)
    scenes = drawing.scenes(options)
    svg = drawing.svg(scenes, options)
    staged = picture.frames[0][..., 0].size <= MOST_STAGED
    stages = _stages(drawing, scenes[0], options) if staged else {}
    output = f"{job.name.stem}_{options.curves}_{options.shading}.svg"
    return drawing, {
        "svg": texts.setdefault(svg, len(texts)),
        "stages": {name: texts.setdefault(text, len(texts)) for name, text in stages.items()},
        "output": output,
        "command": command_line(job.name, output, options),
        "notes": job.notes + remarks(picture, drawing),
    }


def _stages(drawing: Drawing, scene: Scene, options: Options) -> dict[str, str]:
    """The stages of the first frame, with each of a sheet's cells in its place."""
    placed: dict[str, list[Mark]] = {}
    for cell in drawing.cells:
        if not cell.squares:
            x, y = cell.origin
            for name, marks in step_overlays(cell.frames[0], options).items():
                moved = group([marks], transform=f"translate({x} {y})")
                placed.setdefault(name, []).append(moved)
    placed["curves"] = [curve_overlay(scene)]
    return {name: document(drawing.page.view, parts) for name, parts in placed.items()}
