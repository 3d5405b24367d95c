"""Random sprites, tiles and scenes in which it is known which neighbours are shades of a material.

A picture is a heap of parts. Each part is flat, or is lit and drawn with a ramp of colours.
"""

import colorsys
from dataclasses import dataclass

import numpy as np

from depixel.arrays import Floats, Indices, Mask, Pixels

Random = np.random.Generator

PLAIN = (
    "flat",
    "flat",
    "flat",
    "faint",
    "faint",
    "banded",
    "banded",
    "banded",
    "sky",
    "sky",
    "dithered",
    "dithered",
)
"""Drawings: in flat colours, the same in one hue, with wide and even ramps, and those dithered."""
BUSY = ("dense", "dense", "dense", "textured", "textured", "painted")
"""Game art: with small and uneven ramps, with grain too, and with no palette."""

_BAYER = np.array([[0, 2], [3, 1]])
_BAYERS = (
    (_BAYER + 0.5) / 4,
    (4 * np.tile(_BAYER, (2, 2)) + np.kron(_BAYER, np.ones((2, 2))) + 0.5) / 16,
)
_INK, _SHADOW = 1 << 20, 1 << 21


@dataclass(frozen=True)
class Example:
    pixels: Pixels
    materials: Indices
    """A bit for each material that a pixel is a shade of."""
    is_busy: bool


def example(seed: int) -> Example:
    rng = np.random.default_rng(seed)
    style = (PLAIN + BUSY)[seed % len(PLAIN + BUSY)]
    side = int(rng.integers(16, 48) if style in BUSY else rng.integers(24, 44))
    side = round(10 * 7 ** rng.random()) if style == "sky" else side
    canvas = _Canvas(rng, style, side)
    sizes = 0.5 / np.arange(1, rng.integers(3, 15)) ** rng.uniform(0.3, 0.8)
    parts = [_part(rng, side, size) for size in sizes]
    if style == "sky":
        parts = parts[:1] + parts[rng.choice([4, 20]) :]
    parts[0] |= rng.random() < (0.7 if style == "sky" else 0.25)
    for number, part in enumerate(parts):
        canvas.add(part, part & ~np.any(parts[number + 1 :], axis=0))
    canvas.add_pupils()
    if rng.random() < 0.55 and not parts[0].all():
        canvas.add_line(canvas.picture[..., 3] > 0)
    canvas.finish()
    pixels = np.rint(canvas.picture).clip(0, 255).astype(np.uint8)
    return Example(pixels, canvas.materials, style in BUSY)


class _Canvas:
    def __init__(self, rng: Random, style: str, side: int) -> None:
        self.rng, self.style, self.side = rng, style, side
        self.picture, self.materials = np.zeros((side, side, 4)), np.zeros((side, side), int)
        self.darkest = np.zeros((side, side, 3))
        self.ink = rng.uniform(0, 45, 3) * rng.integers(2)
        self.line_style = rng.choice(
            ["ink", "ink", "ink", "coloured", "coloured", "two inks", "halfway"]
        )
        self.lines_parts = rng.random() < 0.3
        self.ramps = [
            _uneven_ramp(rng, _colour(rng), style == "textured") for _ in range(rng.integers(1, 7))
        ]
        self.steps = int(rng.choice([1, 2, 2, 3, 3]) if style == "dithered" else rng.integers(3, 7))
        self.pattern = _BAYERS[int(self.steps == 1 or rng.random() < 0.2)]
        self.lighting = int(rng.integers(1 << 30))

    def put(self, where: Mask, colours: Floats, material: int = 0) -> None:
        self.picture[where, :3] = np.broadcast_to(colours, self.darkest.shape)[where]
        self.picture[where, 3], self.materials[where] = 255, material

    def add(self, part: Mask, shown: Mask) -> None:
        """Paint a part, of which later ones leave `shown`."""
        rng, which = self.rng, int(self.rng.integers(len(self.ramps)))
        ramp, material = self.ramps[which], 1 << which
        self.darkest[part] = ramp[0] * 0.65
        if self.line_style == "coloured" and len(ramp) > 3 and self.lighting % 2:
            self.darkest[part], ramp = ramp[0] * 0.85, ramp[1:]
        if self.style == "sky" and shown.sum() > 20:
            self.put(part, _sky(rng, shown, ramp), material)
        elif self.style in BUSY:
            light = _light(rng, shown, True) + _grain(rng, self.side, self.style)
            if rng.random() < 0.15:
                light[:] = 0.5
            self.put(part, _paint(ramp, light, self.style != "painted"), material)
        else:
            # A drawing has a few neighbouring shades of each ramp, as flat facets and stripes.
            shades = ramp[len(ramp) // 3 :][:3] if rng.random() < 0.8 else ramp
            shade = int(rng.integers(len(shades)))
            if self.style in ("banded", "dithered") and _depth(shown).max() > rng.uniform(1.5, 3):
                bias = np.tile(self.pattern - 0.5, part.shape)[: self.side, : self.side]
                light = _light(rng, shown, False) + bias / self.steps * (self.style == "dithered")
                even = _even_ramp(self.lighting, shades[shade], self.steps)
                if len(ramp) > 3 and self.lighting % 4 == 0:
                    even = ramp
                self.put(part, _paint(even, light, True), 1 << (which * 3 + shade) % 20)
            else:
                self.put(part, shades[(shade + _facets(rng, part)) % len(shades)])
        if self.lines_parts and part.sum() > 30 and not part.all():
            self.add_line(part)

    def add_line(self, body: Mask) -> None:
        line = _depth(body) == 1
        self.put(line, self.darkest if self.line_style == "coloured" else self.ink, _INK)
        touching = sum(np.roll(line, by, axis) * 1 for by in (1, -1) for axis in (0, 1))
        some = self.rng.random(line.shape) < 0.6
        if self.line_style == "two inks" and self.style in BUSY:
            self.put(line & (touching < 2) & some, self.ink + self.rng.uniform(15, 60), _INK)
        elif self.line_style == "halfway" and self.style in BUSY:
            steps = body & ~line & (touching > 1) & some
            self.picture[steps, :3] = (self.darkest[steps] / 0.65 + self.ink) / 2

    def add_pupils(self) -> None:
        rng = self.rng
        for y, x in rng.permutation(np.argwhere(self.picture[..., 3]))[: rng.integers(4)]:
            pupil = np.zeros(self.materials.shape, bool)
            pupil[y : y + rng.integers(1, 4), x : x + rng.integers(1, 3)] = True
            self.put(pupil, self.ink if rng.random() < 0.7 else np.full(3, 255.0))

    def finish(self) -> None:
        """Fade the picture or roughen its colours, and add a soft shadow or a backdrop."""
        rng, picture, body = self.rng, self.picture, self.picture[..., 3] > 0
        if self.style == "faint":
            grey = picture[body, :3] @ [[0.3], [0.6], [0.1]] / 255
            picture[body, :3] = (
                rng.uniform(30, 150) + rng.uniform(-25, 25, 3) + rng.uniform(40, 110) * grey
            )
        if self.style == "painted":
            picture[body, :3] += rng.normal(0, rng.uniform(0, 5), (body.sum(), 3))
        if self.style == "painted" or rng.random() < 0.1:
            shadow = np.roll(_part(rng, self.side, 0.3), rng.integers(4, 10), (0, 1))
            alpha = _blurred(shadow * rng.uniform(100, 400), rng.integers(1, 3)).clip(0, 250)
            alpha *= rng.uniform(0.85, 1, alpha.shape) ** rng.integers(2)
            soft = ~body & (alpha > 6)
            self.put(soft, rng.uniform(0, 255, 3) * (rng.random() < 0.3), _SHADOW)
            picture[soft, 3] = alpha[soft]
        elif rng.random() < 0.08:
            picture[body, 3] = rng.uniform(80, 230)
        elif rng.random() < 0.3:
            self.put(~body, _colour(rng))


def _sky(rng: Random, part: Mask, ramp: Floats) -> Floats:
    """Bands, straight, wavy or round, that run through a ramp or from one hue to another."""
    y, x = np.indices(part.shape) - np.argwhere(part).mean(axis=0)[:, None, None]
    turn = np.pi / 4 * rng.choice([0, 0, 0, 2, 2, 1, rng.uniform(0, 8)])
    along = y * np.cos(turn) + x * np.sin(turn) + rng.choice([0, 0, 1.5]) * np.sin(x / 4)
    along = -np.hypot(x, y) if rng.random() < 0.2 else along
    length = np.ptp(along[part]) + 1
    if len(ramp) < 4 or rng.random() < 0.7:
        count = max(4, rng.integers(4, 10) if rng.random() < 0.6 else round(length))
        stops = np.array([_colour(rng) for _ in range(rng.integers(2, 4))])
        stops = ramp[[0, -1]] if rng.random() < 0.5 else stops[np.argsort(stops @ [3, 6, 1])]
        ramp = _paint(stops, np.linspace(0, 1, count)[None], False)[0]
        ramp += rng.normal(0, 30 / count, ramp.shape) * rng.integers(2)
    band = ((along - along[part].min()) / length * len(ramp)).astype(int)
    bands: Floats = ramp[band.clip(0, len(ramp) - 1)]
    return bands


def _facets(rng: Random, part: Mask) -> Indices:
    """How many straight cuts and curved shadows each pixel of a part lies beyond."""
    facets, points = np.zeros(part.shape, int), np.argwhere(part)
    for _ in range(rng.choice([0, 0, 1, 1, 2, 3]) * (len(points) > 20)):
        if rng.random() < 0.4:
            facets += ~np.roll(part, rng.integers(-3, 4, 2), (0, 1))
        else:
            y, x = np.indices(part.shape) - rng.choice(points)[:, None, None]
            turn = rng.uniform(0, 7) if rng.random() < 0.5 else np.pi / 4 * rng.integers(8)
            facets += x * np.cos(turn) + y * np.sin(turn) > 0.1
    return facets


def _colour(rng: Random) -> Floats:
    saturation = rng.uniform(0, 0.15) if rng.random() < 0.25 else rng.uniform(0.2, 1)
    return 255 * np.array(colorsys.hsv_to_rgb(rng.random(), saturation, rng.uniform(0.25, 1)))


def _even_ramp(seed: int, colour: Floats, steps: int) -> Floats:
    rng = np.random.default_rng(seed)
    dark = colour * rng.uniform(0.3, 0.8) + rng.uniform(0, 20, 3)
    light = colour + (255 - colour) * (rng.uniform(0.1, 0.6) + rng.uniform(-0.1, 0.1, 3))
    shares = np.linspace(0, 1, steps + 1) + rng.normal(0, 0.15 / steps, steps + 1) * rng.integers(2)
    return dark + shares[:, None] * (light - dark)


def _uneven_ramp(rng: Random, colour: Floats, long: bool) -> Floats:
    """An artist's ramp: it leans to another hue in the shadows, and pales in the light."""
    hue, saturation, value = colorsys.rgb_to_hsv(*colour / 255)
    count = rng.integers(3, 10 if long else 7)
    along = np.cumsum(rng.uniform(0.6, 1.4, count)) * min(rng.uniform(0.08, 0.27), 1.2 / count)
    along += np.clip(value - along.mean(), 0.15 - along[0], 1.45 - along[-1])
    turn, paling = rng.normal(0, 0.09), rng.uniform(0, 0.6)
    shades = (
        (
            (hue + turn * (v - value)) % 1,
            saturation * min(1, max(0, 1 - paling * (v - value) - 1.8 * max(v - 1, 0))),
            min(v, 1),
        )
        for v in along
    )
    return 255 * np.array([colorsys.hsv_to_rgb(*shade) for shade in shades])


def _paint(ramp: Floats, light: Floats, stepped: bool) -> Floats:
    place = light.clip(0, 1) * (len(ramp) - 1)
    place = place.round() if stepped else place
    return np.dstack([np.interp(place, np.arange(len(ramp)), channel) for channel in ramp.T])


def _part(rng: Random, side: int, size: float) -> Mask:
    """An ellipse, a box, a stripe or a ring."""
    y, x = np.indices((side, side))
    centre = side * (0.5 + 0.5j + (0.55 - size) * complex(*rng.uniform(-0.7, 0.7, 2)))
    z = (x + 1j * y - centre) * np.exp(1j * rng.uniform(0, 7) * (rng.random() < 0.6))
    long, power = side * size * rng.uniform(0.7, 1.2), rng.choice([1.3, 2, 2, 8])
    short = max(0.6, long * rng.uniform(0.15, 1.1))
    radius = (np.abs(z.real / long) ** power + np.abs(z.imag / short) ** power) ** (1 / power)
    part: Mask = (radius < 1) & (radius >= (1 - 2 / short) * (rng.random() < 0.1))
    return part


def _light(rng: Random, part: Mask, is_busy: bool) -> Floats:
    """From 0 to 1 across a part: from a lamp and, in a busy sprite, from its rim and its folds."""
    if not part.any():
        return np.zeros(part.shape)
    points = np.argwhere(part)
    lamp = points.mean(axis=0) + points.std(axis=0) * rng.uniform(-2.5, 2.5, 2)
    light = -(np.hypot(*(np.indices(part.shape) - lamp[:, None, None])) ** rng.uniform(1, 1.6))
    light /= np.ptp(light[part]) + 1e-9
    if is_busy:
        light += rng.uniform(0, 2.5) * _blurred(part * 1.0, rng.integers(1, 5))
        light += rng.uniform(0, 2) * _blurred(rng.normal(size=part.shape), rng.integers(2, 6))
    scaled: Floats = (light - light[part].min()) / (np.ptp(light[part]) + 1e-9)
    return scaled


def _grain(rng: Random, side: int, style: str) -> Floats:
    return rng.normal(0, rng.uniform(0, 0.2 if style == "textured" else 0.06), (side, side))


def _blurred(values: Floats, rounds: int | np.integer) -> Floats:
    for axis in (0, 1) * int(rounds):
        values = (np.roll(values, 1, axis) + 2 * values + np.roll(values, -1, axis)) / 4
    return values


def _depth(part: Mask) -> Indices:
    """The steps from each pixel to the outside of a part, up to four."""
    depth, left = np.zeros(part.shape, int), part
    for _ in range(4):
        depth += left
        p = np.pad(left, 1)
        left = left & p[2:, 1:-1] & p[:-2, 1:-1] & p[1:-1, 2:] & p[1:-1, :-2]
    return depth
