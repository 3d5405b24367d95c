"""All that the page shows of one picture."""

import base64
import json
import zlib
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import get_args

from PIL import Image

from depixel.conversion.drawings import Drawing, drawings
from depixel.conversion.jobs import Job, attempt
from depixel.errors import DepixelError
from depixel.options import CurveMethod, Options
from depixel.raster.encode import encode
from depixel.read import Picture, read
from depixel.scene import Page
from depixel.viewer.command import command_line
from depixel.views.marks import Mark, document, group, image
from depixel.views.stages import curve_overlay, step_overlays

MOST_STAGED = 512 * 256
"""The most art pixels whose stages are included. Those grow with the area, not the detail."""


def send_entry(job: Job, send: Callable[[dict[str, object] | DepixelError], None]) -> None:
    with attempt(send):
        send(_entry(read(job.source, job.options), job.name, replace(job.options, split=False)))


def _entry(picture: Picture, source: Path, options: Options) -> dict[str, object]:
    """A picture's part of the page's data. Its drawings are packed until they are looked at."""
    (drawing,) = drawings(picture, options)
    height, width = picture.frames[0].shape[:2]
    staged = width * height <= MOST_STAGED
    page, output = drawing.page, f"{source.stem}.svg"
    results, outlines = {}, {}
    for curves in get_args(CurveMethod):
        traced = drawing.scenes(replace(options, curves=curves))
        if staged:
            outlines[curves] = document(page.view, [curve_overlay(traced[0])])
        for shading in "flat", "smooth":
            chosen = replace(options, curves=curves, shading=shading)
            svg = drawing.svg(traced, chosen)
            results[f"{curves} {shading}"] = svg, command_line(source, output, chosen)
    packed = {
        "source": _source(picture, page, options),
        "results": results,
        "stages": _stages(drawing, options) if staged else {},
        "outlines": outlines,
    }
    return {
        "name": source.name,
        "path": str(source),
        "output": output,
        "pixels": (width, height),
        "box": [max(page.view[2:])] * 2 if options.canvas else page.view[2:],
        "durations": picture.durations,
        "notes": picture.notes + picture.warnings,
        "packed": _base64(zlib.compress(json.dumps(packed).encode())),
    }


def _source(picture: Picture, page: Page, options: Options) -> str:
    """The art's own pixels, placed as the result is, with an image for each frame."""
    height, width = picture.frames[0].shape[:2]
    files = (encode([Image.fromarray(frame)], "png") for frame in picture.frames)
    images = [
        image(f"data:image/png;base64,{_base64(file)}", (options.padding,) * 2, (width, height))
        for file in files
    ]
    behind = f";background:#{bytes(options.background).hex()}" if options.background else ""
    return document(page.view, images, style=f"image-rendering:pixelated{behind}")


def _stages(drawing: Drawing, options: Options) -> dict[str, str]:
    """Steps 1 to 4 of the first frame, with each of a sheet's cells in its place."""
    placed: dict[str, list[Mark]] = {}
    for cell in drawing.cells:
        if not cell.squares:
            x, y = cell.origin
            overlays = step_overlays(cell.frames[0], replace(options, curves="plain"))
            for name, marks in overlays.items():
                moved = group([marks], transform=f"translate({x} {y})")
                placed.setdefault(name, []).append(moved)
    return {name: document(drawing.page.view, parts) for name, parts in placed.items()}


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()
