"""Random coloured drawings, and the sprites that artists and renderers would make of them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from PIL import Image, ImageColor, ImageDraw

from benchmarks.quality.outlines import Points, Values
from benchmarks.quality.shapes import KINDS, blob
from benchmarks.quality.tools import SCALE
from depixel.arrays import Indices

SIDE = 32
_OUTLINE = (30, 22, 44, 255)
_BODY = 2
"""Part 0 is the clear page and part 1 the outline. Details lie on the body."""


@dataclass(frozen=True)
class Drawing:
    parts: Indices
    """Which part shows at each point, at SCALE times the sprite's size."""
    colours: Values
    """(parts, 4): premultiplied RGBA, as all pictures here are."""
    light: Values
    """From 0 to 1 at each point, for the styles that shade the body."""


Style = Callable[[Drawing], tuple[Values, Values]]
"""Gives the sprite, and the large picture that it stands for."""


def drawing(rng: Generator) -> Drawing:
    """A body with a few details and a stroke on it. Every other one is outlined."""
    image = Image.new("L", (SIDE * SCALE,) * 2)
    pen = ImageDraw.Draw(image)
    body = fitted(blob(rng).polygon, 14) + SIDE * (0.5 + 0.5j)
    if rng.random() < 0.5:
        pen.polygon(_xy(body), fill=_BODY, outline=1, width=round(1.2 * SCALE))
    else:
        pen.polygon(_xy(body), fill=_BODY)
    places = SIDE * (0.5 + 0.5j) + 6 * np.exp(2j * np.pi * (rng.random() + np.arange(3) / 3))
    for part, place in enumerate(places, _BODY + 1):
        shape = KINDS[rng.integers(len(KINDS))](rng).polygon
        pen.polygon(_xy(fitted(shape, rng.uniform(3, 5.5)) + place), fill=part)
    pen.line(_xy(places[:2]), fill=1, width=round(rng.uniform(1, 1.6) * SCALE))

    hues = (rng.integers(360) + rng.permutation(4) * 90) % 360
    paints = [ImageColor.getrgb(f"hsl({hue},65%,{rng.integers(40, 70)}%)") for hue in hues]
    colours = np.array([(0, 0, 0, 0), _OUTLINE, *((*paint, 255) for paint in paints)], float)
    y, x = np.indices(image.size) / SCALE
    lamp = SIDE * (0.5 + 0.5j) + 10 * np.exp(2j * np.pi * rng.random())
    light = np.clip(1 - np.abs(x + 1j * y - lamp) / 24, 0, 1)
    return Drawing(np.asarray(image).astype(np.intp), colours, light)


def clean(art: Drawing) -> tuple[Values, Values]:
    truth = art.colours[art.parts]
    return _centres(truth), truth


def faint(art: Drawing) -> tuple[Values, Values]:
    """Close greys that must not melt."""
    colours = art.colours.copy()
    colours[1:, :3] = np.array([70, 124, 100, 146, 164])[:, None] + [0, 2, 8]
    return clean(Drawing(art.parts, colours, art.light))


def rendered(art: Drawing) -> tuple[Values, Values]:
    shares = _coverage(art)
    return shares @ art.colours, art.colours[art.parts]


def halfway(art: Drawing) -> tuple[Values, Values]:
    """An artist's anti-aliasing: one colour between two, and none against the page."""
    sprite, truth = clean(art)
    large = _coverage(art) >= 0.3
    split = (large.sum(axis=2) == 2) & ~large[..., 0]
    return np.where(split[..., None], large @ art.colours / 2, sprite), truth


def ramp(art: Drawing) -> tuple[Values, Values]:
    return _centres(_shaded(art, np.rint(art.light * 4) / 4)), _shaded(art, art.light)


def dithered(art: Drawing) -> tuple[Values, Values]:
    bayer = np.tile([[1, 5], [7, 3]], (SIDE // 2,) * 2).repeat(SCALE, 0).repeat(SCALE, 1) / 8
    return _centres(_shaded(art, np.floor(art.light * 3 + bayer) / 3)), _shaded(art, art.light)


STYLES: tuple[Style, ...] = (clean, faint, rendered, halfway, ramp, dithered)


def fitted(polygon: Points, radius: float) -> Points:
    centred = polygon - polygon.mean()
    return np.asarray(centred * radius / np.abs(centred).max())


def _xy(points: Points) -> list[tuple[float, float]]:
    return [(point.real * SCALE, point.imag * SCALE) for point in points]


def _centres(picture: Values) -> Values:
    return picture[SCALE // 2 :: SCALE, SCALE // 2 :: SCALE]


def _coverage(art: Drawing) -> Values:
    """(rows, columns, parts): the share of each pixel that each part has."""
    shows = art.parts[..., None] == np.arange(len(art.colours))
    return np.asarray(shows.reshape(SIDE, SCALE, SIDE, SCALE, -1).mean(axis=(1, 3)))


def _shaded(art: Drawing, light: Values) -> Values:
    picture, body = art.colours[art.parts], art.parts == _BODY
    paint = art.colours[_BODY, :3]
    dark, bright = 0.5 * paint + (0, 0, 20), 0.65 * paint + (89, 85, 60)
    picture[body, :3] = dark + light[body, None] * (bright - dark)
    return picture
