"""The refit: few pieces, close to the splines and smoothly joined."""

import numpy as np
import pytest

import depixel
from support.sprites import draw, random_picture
from support.tracing import along, boundaries, disc, distances, gap, stages

# A thirtieth of a pixel, and the rounding of coordinates to hundredths.
CLOSE = 1 / 30 + 0.01

BLOB = draw("""
    ___rrrr_____
    _rrrrrrr__r_
    rrr__rrrrrr_
    rr____rrrrrr
    _rrr_rrr__rr
    __rrrrr____r
""")


def both(pixels, curves):
    """The splines before the refit, and the Scene after it."""
    scene = depixel.vectorize(pixels, curves=curves, border="clear", grid=1)
    return stages(pixels, "clear", curves), scene


def kinks(traced, scene):
    """In degrees, at the joints that are not meant as corners."""
    corners, found = traced.curves.middle[traced.curves.tangent == 0], []
    for spans in boundaries(scene):
        start, control, end = spans.T
        leaving = np.roll(np.where(control == start, end, control) - start, -1)
        arriving = end - np.where(control == end, start, control)
        is_joint = end == np.roll(start, -1)
        is_joint &= np.abs(end[:, None] - corners).min(axis=1, initial=1) > 0.02
        # Rounding alone can turn a shorter leg by several degrees.
        is_joint &= np.minimum(np.abs(leaving), np.abs(arriving)) > 0.1
        found += np.abs(np.angle(leaving * arriving.conj(), deg=True))[is_joint].tolist()
    return found


@pytest.mark.parametrize("curves", ["plain", "paper"])
@pytest.mark.parametrize("pixels", [BLOB, disc(20)], ids=["blob", "disc"])
def test_the_refit_stays_close_to_the_whole_b_spline(pixels, curves):
    traced, scene = both(pixels, curves)
    control, splines = traced.curves.control, traced.splines
    before, after = control[splines.before], control[splines.after]
    spans = np.column_stack([(before + control) / 2, control, (control + after) / 2])
    assert gap(spans, scene.spans) < CLOSE


@pytest.mark.parametrize("curves", ["fit", "plain", "paper"])
@pytest.mark.parametrize("seed", range(6))
def test_the_refit_passes_close_to_every_knot_and_junction(seed, curves):
    traced, scene = both(random_picture(seed, largest=9), curves)
    points = np.append(traced.curves.middle, traced.curves.knot[traced.splines.edge >= 0])
    assert distances(points, scene.spans).max() < CLOSE


@pytest.mark.parametrize("curves", ["fit", "plain", "paper"])
@pytest.mark.parametrize("pixels", [BLOB, disc(20)], ids=["blob", "disc"])
def test_the_pieces_of_an_outline_join_smoothly(pixels, curves):
    assert max(kinks(*both(pixels, curves))) < 5


@pytest.mark.parametrize("curves", ["fit", "plain", "paper", "pixels"])
def test_a_straight_edge_is_one_line(curves):
    scene = depixel.vectorize(draw("#" * 20 + " " + "." * 20), curves=curves, grid=1)
    (edge,) = (spans for spans in boundaries(scene) if (along(spans).imag == 1).all())
    assert len(edge) == 1


def test_a_circle_of_128_cracks_is_a_few_quadratics():
    assert len(depixel.vectorize(disc(32), grid=1).spans) <= 28
