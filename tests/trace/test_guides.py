"""The tracer obeys what a Bitmap knows of its edges."""

from dataclasses import replace

import numpy as np
import pytest

from depixel.bitmap import FALLING, NEITHER, RISING, Bitmap
from depixel.options import Options
from depixel.trace import trace
from depixel.trace.choices import choices
from support.sprites import draw
from support.tracing import along, distances

CURVED = "fit", "paper", "plain"


def hint(bitmap, field, x, y, value):
    values = np.zeros(np.add(bitmap.pixels.shape[:2], 1), int)
    values[y, x] = value
    return replace(bitmap, **{field: values})


def measured(depth, size):
    """A shape, given by how far inside it a point is, with the exact offsets of its edge."""
    y, x = np.indices((size, size)) + 0.5
    centres, t = x + 1j * y, np.linspace(-0.5, 0.5, 401)
    gates = centres[..., None, None] + np.array([[1], [1j]]) * (t + 0.5)
    offsets = t[abs(depth(gates)).argmin(axis=-1)]
    pixels = draw("_#")[0][(depth(centres) > 0).astype(int)]
    return Bitmap(pixels, "clear", offsets=offsets, weights=np.ones(offsets.shape))


@pytest.mark.parametrize("radius", [2.3, 3.6, 7.2])
def test_exact_offsets_give_the_true_circle(radius):
    centre = 9.3 + 8.8j
    spans = trace(measured(lambda z: radius - abs(z - centre), 18), Options()).spans
    assert abs(abs(along(spans) - centre) - radius).max() < 0.06


@pytest.mark.parametrize("weight", [0, 0.5, 1])
def test_an_offset_moves_a_straight_edge_by_its_weight(weight):
    pixels = draw(".#")[0][np.repeat([[0], [0], [1], [1]], 12, axis=1)]
    offsets = np.full((4, 12, 2), 0.3)
    bitmap = Bitmap(pixels, offsets=offsets, weights=np.full(offsets.shape, weight))
    spans = trace(bitmap, Options()).spans
    assert distances(6 + 2j + 0.3j * weight, spans) < (0.1 if weight == 0.5 else 1 / 30)


@pytest.mark.parametrize("curves", CURVED)
@pytest.mark.parametrize(("value", "regions"), [(FALLING, 1), (RISING, 2), (NEITHER, 2)])
def test_a_hint_joins_or_parts_two_pixels(curves, value, regions):
    bitmap = hint(Bitmap(draw(".... .#.. ..#. ....")), "diagonals", 2, 2, value)
    options = Options(curves=curves)
    assert (trace(bitmap, options).colours[:, 0] == 0).sum() == regions
    expected = hint(bitmap, "diagonals", 2, 2, value).diagonals
    assert np.array_equal(choices(bitmap, options).diagonals, expected)


def test_unlike_colours_that_a_hint_joins_are_not_shaded_together():
    bitmap = hint(Bitmap(draw("rg b#")), "diagonals", 1, 1, FALLING)
    assert not trace(bitmap, Options()).soft.any()


@pytest.mark.parametrize("curves", CURVED)
def test_a_hint_sharpens_one_corner(curves):
    bitmap, options = Bitmap(draw(".... .##. .##. ....")), Options(curves=curves)
    assert choices(bitmap, options).corners[1, 1] == -1
    found = choices(hint(bitmap, "corners", 1, 1, 1), options).corners
    assert np.argwhere(found > 0).tolist() == [[1, 1]]


def test_a_sharp_hint_makes_a_drop_of_a_lone_pixel():
    spans = trace(hint(Bitmap(draw("... .#. ...")), "corners", 1, 1, 1), Options()).spans
    assert distances(1 + 1j, spans) < 0.01
    assert 0.1 < distances(2 + 2j, spans) < 0.25


def test_a_hint_rounds_one_corner_of_a_box():
    box = Bitmap(draw(".#")[0][np.pad(np.ones((6, 6), int), 1)])
    spans = trace(hint(box, "corners", 1, 1, -1), Options()).spans
    assert distances(1 + 1j, spans) > 0.15
    assert distances([7 + 1j, 7 + 7j, 1 + 7j], spans).max() < 0.01


def test_a_hint_on_a_tile_s_last_column_holds_on_its_first():
    tile = hint(Bitmap(draw(".... #... .... ...."), "wrap"), "corners", 4, 1, 1)
    assert np.argwhere(choices(tile, Options()).corners > 0).tolist() == [[1, 0], [1, 4]]


def test_an_elbow_that_anti_aliasing_has_rounded_is_no_corner():
    bitmap = measured(lambda z: 2.2 - abs(z - (4 + 4j)), 8)
    assert (bitmap.pixels[2:6, 2:6, 3] > 0).all()
    assert (choices(bitmap, Options()).corners <= 0).all()
