"""How near a tool comes to a drawing, from sprites that use in-between colours."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image

import depixel
from benchmarks.quality.drawings import Drawing, Style
from benchmarks.quality.figures import Figures, means
from benchmarks.quality.outlines import Values
from benchmarks.quality.tools import SCALE, Enlarge, Tool, drawn, tools
from depixel.options import Shading, Undoing

MEANINGS = {
    "error": "mean difference from the drawing in each channel, of 255",
    "clutter": "steps of colour that the drawing lacks, away from its edges, in levels a pixel",
}

_STRIDE = 4
"""Clutter is sampled at every fourth point, and not within one such step of a true edge."""


def tone_tools() -> list[Tool]:
    return [
        Tool("depixel", "its defaults", partial(with_tones, "flat", "auto")),
        Tool("depixel, smooth", "`--shading smooth`", partial(with_tones, "smooth", "auto")),
        Tool("depixel, keep", "`--antialias keep`", partial(with_tones, "flat", "keep")),
        *(tool for tool in tools() if tool.name == "xbrzscale"),
        Tool("Lanczos", "Pillow's", _with_lanczos),
    ]


def with_tones(shading: Shading, antialias: Undoing, source: Image.Image) -> Image.Image:
    scene = depixel.vectorize(source, antialias=antialias)
    return drawn(depixel.to_svg(scene, shading=shading), source.size)


def measure_style(enlarge: Enlarge, style: Style, drawings: Sequence[Drawing]) -> Figures:
    pairs = map(style, drawings)
    return means(tone_figures(truth, enlarge(image_of(sprite))) for sprite, truth in pairs)


def tone_figures(truth: Values, result: Image.Image) -> Figures:
    picture = np.asarray(result.convert("RGBA"), float)
    picture[..., :3] *= picture[..., 3:] / 255
    error = picture - truth
    true, wrong = truth[::_STRIDE, ::_STRIDE], error[::_STRIDE, ::_STRIDE]
    spread = np.ptp(sliding_window_view(true, (4, 4), (0, 1)), axis=(3, 4)).max(axis=2)
    corner = wrong[1:-2, 1:-2]
    steps = np.maximum(np.abs(wrong[2:-1, 1:-2] - corner), np.abs(wrong[1:-2, 2:-1] - corner))
    # The small steps of a gradient, which is drawn in bands, do not show.
    seen = np.maximum(steps.max(axis=2) - 3, 0)[spread < 12]
    return {"error": np.abs(error).mean(), "clutter": seen.mean() * SCALE / _STRIDE}


def image_of(premultiplied: Values) -> Image.Image:
    alpha = premultiplied[..., 3:]
    straight = np.dstack([premultiplied[..., :3] * 255 / np.maximum(alpha, 1e-9), alpha])
    return Image.fromarray(np.rint(straight).astype(np.uint8))


def _with_lanczos(source: Image.Image) -> Image.Image:
    return source.resize((source.width * SCALE, source.height * SCALE), Image.Resampling.LANCZOS)
