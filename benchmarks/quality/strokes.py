"""How near a tool comes to a cartoon's thin strokes, from a sprite with lines of one pixel."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from PIL import Image, ImageColor

import depixel
from benchmarks.quality.drawings import SIDE, fitted
from benchmarks.quality.figures import Figures, means
from benchmarks.quality.outlines import Points, evenly
from benchmarks.quality.shapes import KINDS, Mask, blob
from benchmarks.quality.tools import SCALE, Enlarge, Tool, drawn, tools
from depixel.arrays import premultiplied

WIDTH = 0.5

MEANINGS = {
    "error": "mean difference from the cartoon in each channel, of 255",
    "ink": "the area that is wrongly black or wrongly not, as a share of the cartoon's black",
}


class Cartoon(NamedTuple):
    sprite: Image.Image
    truth: Image.Image


def cartoon(rng: Generator) -> Cartoon:
    """An outlined body with two outlined details, and a line from its edge to its middle."""
    middle = SIDE * (0.5 + 0.5j)
    body = fitted(blob(rng).polygon, 14.5) + middle
    edge = body[rng.integers(len(body))]
    aside = 6j * (edge - middle) / abs(edge - middle)
    details = [
        fitted(KINDS[rng.integers(len(KINDS))](rng).polygon, rng.uniform(3, 4.5)) + place
        for place in (middle - aside, middle + aside)
    ]
    hues = (rng.integers(360) + np.arange(3) * 120) % 360
    paints = [f"rgb{ImageColor.getrgb(f'hsl({hue},65%,65%)')}" for hue in hues]
    shapes, line = [body, *details], np.array([edge, middle])
    fills = "".join(map(_polygon, shapes, paints))
    strokes = "".join(_polygon(points, "none") for points in (*shapes, line))
    pen = f'stroke="#000" stroke-width="{WIDTH}" stroke-linejoin="round"'

    sprite = np.array(_picture(fills))[SCALE // 2 :: SCALE, SCALE // 2 :: SCALE]
    # As a line tool does, ink each pixel whose inner diamond the line passes through.
    points = np.concatenate([evenly(points) for points in (*shapes, line)])
    inked = points[np.abs(points.real % 1 - 0.5) + np.abs(points.imag % 1 - 0.5) <= 0.55]
    sprite[inked.imag.astype(int), inked.real.astype(int)] = 0, 0, 0, 255
    return Cartoon(Image.fromarray(sprite), _picture(f"{fills}<g {pen}>{strokes}</g>"))


def stroke_tools() -> list[Tool]:
    return [
        Tool("depixel, strokes", f"`--outline {WIDTH}`", partial(with_outline, WIDTH)),
        Tool("depixel", "its defaults", partial(with_outline, None)),
        *(tool for tool in tools() if tool.name == "xbrzscale"),
    ]


def with_outline(width: float | None, source: Image.Image) -> Image.Image:
    return drawn(depixel.to_svg(depixel.vectorize(source), outline=width), source.size)


def measure_strokes(enlarge: Enlarge, cartoons: Sequence[Cartoon]) -> Figures:
    return means(stroke_figures(truth, enlarge(sprite)) for sprite, truth in cartoons)


def stroke_figures(truth: Image.Image, result: Image.Image) -> Figures:
    true, found = (premultiplied(np.asarray(each.convert("RGBA"))) for each in (truth, result))
    wrong = _black(truth) ^ _black(result)
    return {"error": float(np.abs(found - true).mean()), "ink": wrong.sum() / _black(truth).sum()}


def _black(picture: Image.Image) -> Mask:
    grey, alpha = np.moveaxis(np.asarray(picture.convert("LA")), -1, 0)
    return np.asarray((grey < 64) & (alpha > 127))


def _polygon(points: Points, fill: str) -> str:
    data = "L".join(f"{point.real:.3f} {point.imag:.3f}" for point in points)
    return f'<path fill="{fill}" d="M{data}Z"/>'


def _picture(markup: str) -> Image.Image:
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {SIDE} {SIDE}">{markup}</svg>'
    return drawn(svg, (SIDE, SIDE))
