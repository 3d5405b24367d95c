"""Fitted curves, as written: every pixel centre keeps its colour, and no two curves cross.

The geometry is read back from the SVG text and judged here, with no help from the package.
"""

import re

import numpy as np
import pytest
from drawn import DATA, draw, needs_data, random_picture
from lxml import etree
from PIL import Image

import depixel

STEPS = np.linspace(0, 1, 13)


def segments(data):
    """The (start, control, end) of each piece of a path."""
    found, here, first = [], 0, 0
    for letter, text in re.findall("([A-Za-z])([^A-Za-z]*)", data):
        numbers = [float(number) for number in re.findall(r"-?[\d.]+", text)]
        base, command = here * letter.islower(), letter.upper()
        points = [base + complex(*pair) for pair in zip(numbers[::2], numbers[1::2], strict=False)]
        if command == "H":
            points = [complex(base.real + numbers[0], here.imag)]
        elif command == "V":
            points = [complex(here.real, base.imag + numbers[0])]
        end = first if command == "Z" else points[-1]
        if command == "M":
            first = end
        elif end != here or command == "Q":
            found.append((here, points[0] if command == "Q" else (here + end) / 2, end))
        here = end
    return np.round(found, 6)


def shapes(svg):
    """Each path's RGBA and pieces, in paint order."""
    for path in etree.fromstring(svg.encode()).iter("{*}path"):
        paint = path if path.get("fill") else path.getparent()
        alpha = round(255 * float(paint.get("fill-opacity", 1)))
        yield (*bytes.fromhex(paint.get("fill")[1:]), alpha), segments(path.get("d"))


def chords(pieces):
    start, control, end = pieces.T[..., None]
    points = (1 - STEPS) ** 2 * start + 2 * STEPS * (1 - STEPS) * control + STEPS**2 * end
    return points[:, :-1].ravel(), points[:, 1:].ravel()


def sampled(svg, height, width):
    """The topmost colour at each pixel centre."""
    centres = (np.arange(width) + 0.5 + 1j * (np.arange(height)[:, None] + 0.5))[..., None]
    picture = np.zeros((height, width, 4), np.uint8)
    for colour, pieces in shapes(svg):
        a, b = chords(pieces)
        winding = np.angle((b - centres) * (a - centres).conj()).sum(axis=-1)
        picture[np.abs(winding) > np.pi] = colour
    return picture


def crossings(svg):
    """The places where two curves cross."""
    pieces = {
        min((tuple(piece), tuple(piece[::-1])), key=lambda p: [(z.real, z.imag) for z in p])
        for _, path in shapes(svg)
        for piece in path
    }
    if not pieces:
        return []
    a, b = chords(np.array(list(pieces)))
    normal = ((b - a).conj() / np.maximum(np.abs(b - a), 1e-9))[:, None]
    left, right = ((end - a[:, None]) * normal for end in (a, b))
    straddles = (left.imag * right.imag < 0) & (np.minimum(abs(left.imag), abs(right.imag)) > 1e-6)
    return a[(straddles & straddles.T).any(axis=1)].tolist()


def drawn_as(pixels, layout, **options):
    return depixel.to_svg(depixel.vectorize(pixels, grid=1, **options), layout=layout)


@pytest.mark.parametrize("seed", range(120))
def test_sampling_a_random_picture_gives_it_back_and_nothing_crosses(seed):
    pixels = random_picture(seed, largest=10)
    options = {"smoothness": (0, 0.5, 1)[seed % 3], "border": ("clear", "extend")[seed % 2]}
    for layout in "stacked", "cutout":
        svg = drawn_as(pixels, layout, **options)
        assert np.array_equal(sampled(svg, *pixels.shape[:2]), pixels)
    assert crossings(svg) == []


@pytest.mark.parametrize("seed", range(12))
def test_long_edges_pass_close_to_centres_but_on_the_right_side(seed):
    rng = np.random.default_rng(seed)
    y, x = np.indices((28, 28))
    band = sum(
        np.hypot(x - across, y - down) < np.hypot(14 - across, 14 - down) + rng.uniform(-6, 6)
        for across, down in rng.normal(14, 60, (4, 2))
    )
    pixels = draw(".#,r_")[0][band]
    svg = drawn_as(pixels, "cutout")
    assert np.array_equal(sampled(svg, 28, 28), pixels)
    assert crossings(svg) == []


@pytest.mark.parametrize("seed", range(8))
def test_a_tile_keeps_its_centres(seed):
    pixels = random_picture(seed, largest=8)
    svg = drawn_as(pixels, "stacked", border="wrap")
    assert np.array_equal(sampled(svg, *pixels.shape[:2]), pixels)


@needs_data
@pytest.mark.parametrize("name", ["smw_boo", "sma_toad", "win31_386"])
def test_sampling_a_real_sprite_gives_it_back(name):
    pixels = np.asarray(Image.open(DATA / "paper" / f"{name}_input.png").convert("RGBA"))
    assert np.array_equal(sampled(drawn_as(pixels, "stacked"), *pixels.shape[:2]), pixels)


def test_the_judging_sees_a_lost_centre_and_a_crossing():
    bow = '<svg><path fill="#000000" d="M0 0L2.2 .9V0L0 .8Z"/></svg>'
    assert sampled(bow, 1, 3)[0, :, 3].tolist() == [255, 255, 0]
    assert crossings(bow)
