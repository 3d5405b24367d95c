"""All that the gallery shows of one picture."""

import zlib
from collections.abc import Callable
from dataclasses import replace
from itertools import product
from typing import Any, get_args

from depixel.apps.pages.shown import as_text, in_one_file, result_data, source_data
from depixel.conversion.arrangement import Arrangement, on_pages, trace_frames, with_tones
from depixel.conversion.artwork import artworks
from depixel.conversion.jobs import Job, attempt
from depixel.errors import DepixelError
from depixel.options import CurveMethod, Options, Shading
from depixel.read import Picture, read
from depixel.scene import Scene
from depixel.stages import curve_overlay, step_overlays
from depixel.stages.marks import Mark, document, group

MOST_STAGED = 512 * 256
"""The most art pixels whose stages are included. Those grow with the area, not the detail."""

Entry = dict[str, Any]
Texts = dict[str, int]
"""SVGs, each with the number that stands for it. Many variants share one, or share their stages."""


def send_entry(job: Job, send: Callable[[Entry | DepixelError], None]) -> None:
    """A picture's part of the page's data. Each SVG is packed until it is looked at."""
    with attempt(send):
        options = in_one_file(job.options)
        picture = read(job.source, options)
        texts: Texts = {}
        # If the variant that was asked for fails, so does the picture. Any other only says why.
        asked, variants = _variant(picture, job, options, texts), {}
        for curves, shading in product(get_args(CurveMethod), get_args(Shading)):
            errors: list[DepixelError] = []
            with attempt(errors.append):
                chosen = replace(options, curves=curves, shading=shading)
                variant = asked if chosen == options else _variant(picture, job, chosen, texts)
            variants[f"{curves} {shading}"] = {"error": str(errors[0])} if errors else variant
        source = source_data(picture, options) | {"view": asked["view"], "shape": asked["shape"]}
        packed = [as_text(zlib.compress(text.encode())) for text in texts]
        send({"source": source, "variants": variants, "packed": packed})


def _variant(picture: Picture, job: Job, options: Options, texts: Texts) -> Entry:
    """It goes the command's whole way, since even the tones depend on curves and shading."""
    (whole,) = on_pages(with_tones(picture, options, job.hints, job.atlas), options, job.hints)
    scenes = trace_frames(whole, options)
    (artwork,) = artworks(scenes, picture, options)
    staged = picture.frames[0][..., 0].size <= MOST_STAGED
    stages = _stages(whole, scenes[0], options) if staged else {}
    return result_data(whole, artwork) | {
        "svg": texts.setdefault(artwork.svg, len(texts)),
        "stages": {name: texts.setdefault(text, len(texts)) for name, text in stages.items()},
    }


def _stages(whole: Arrangement, scene: Scene, options: Options) -> dict[str, str]:
    """The stages of the first frame, with each of a sheet's cells in its place."""
    placed: dict[str, list[Mark]] = {}
    for cell in whole.cells:
        if not cell.squares:
            x, y = cell.origin
            for name, marks in step_overlays(cell.frames[0], options).items():
                moved = group([marks], transform=f"translate({x} {y})")
                placed.setdefault(name, []).append(moved)
    placed["curves"] = [curve_overlay(scene)]
    return {name: document(whole.page.view, parts) for name, parts in placed.items()}
