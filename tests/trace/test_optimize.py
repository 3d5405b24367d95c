"""Step 5 as the paper has it: the energy, the corner patterns and the seed."""

from dataclasses import replace

import numpy as np
import pytest

from depixel.trace.patterns import in_corner_pattern
from support.sprites import draw
from support.tracing import along, disc, nodes, stages, symmetries, written

FIGURE_7 = [
    [(1, -3), (2, 0), (1, 3)],
    [(2, -2), (2, 0), (1, 3)],
    [(2, -2), (2, 0), (2, 2)],
    [(0, -4), (4, 0), (0, 4)],
    [(-2, -2), (0, -2), (2, 0), (2, 2)],
]

MOUTH = draw("""
    ............
    ..#...#...#.
    .#.#.#.#.#..
    ....#...#...
    ............
""")


def turns(traced):
    """The control polygon's unsigned turn at each vertex of a closed spline."""
    control, splines = traced.curves.control, traced.splines
    return np.abs(
        np.angle((control[splines.after] - control) / (control - control[splines.before]))
    )


def in_pattern(quarters):
    """Which nodes are protected on an open spline that has these edges, between two others."""
    points = np.cumsum([0, 5 + 5j, *quarters, 5 - 5j]) / 4
    vertices = np.arange(len(points))
    ends = vertices[[0, -1]]
    splines = replace(
        stages(draw("#")).splines,
        starts=np.array([0, len(vertices)]),
        closed=np.array([False]),
        node=vertices,
        edge=np.append(vertices[:-1], -1),
        before=np.maximum(vertices - 1, 0),
        after=np.minimum(vertices + 1, vertices[-1]),
        ends=ends,
        inward=vertices[[1, -2]],
        hosts=np.array([-1, -1]),
    )
    return in_corner_pattern(splines, points).tolist()


def test_the_integral_of_curvature_over_a_span_is_the_turn_of_its_control_polygon():
    traced = stages(draw("_r____ _rrr__ rrrrrr _rr_r_ __r___"), "clear", "paper")
    curves, steps = traced.curves, 2000
    spans = np.column_stack([curves.knot[traced.splines.before], curves.control, curves.knot])
    velocity = np.gradient(along(spans, steps), 1 / steps, axis=1, edge_order=2)
    acceleration = np.gradient(velocity, 1 / steps, axis=1, edge_order=2)
    curvature = (velocity.conj() * acceleration).imag / np.abs(velocity) ** 3
    integral = np.trapezoid(np.abs(curvature) * np.abs(velocity), dx=1 / steps)
    assert turns(traced).max() > 1
    assert integral == pytest.approx(turns(traced), abs=1e-3)


@pytest.mark.parametrize("pattern", FIGURE_7, ids=str)
def test_a_corner_pattern_is_found_turned_mirrored_and_reversed(pattern):
    edges = np.array([complex(*edge) for edge in pattern])
    expected = [False] * 2 + [True] * (len(edges) - 1) + [False] * 2
    for mirrored in edges, edges.conj():
        for turn in 1, 1j, -1, -1j:
            assert in_pattern(mirrored * turn) == expected
            assert in_pattern(-(mirrored * turn)[::-1]) == expected


@pytest.mark.parametrize(
    "edges", [(4, 4, 4), (-4j, 4, -4j), (2 - 2j, 2, 2 - 2j), (1 - 3j, 2, 1 - 3j), (-4j, 4, 4)]
)
def test_a_line_a_step_and_a_single_bend_are_no_patterns(edges):
    assert not any(in_pattern(edges))


def test_the_tips_of_a_zigzag_are_protected_and_stay_in_every_symmetry():
    for image, back in symmetries(MOUTH):
        traced = stages(image, curves="paper")
        start = back(nodes(traced))
        tip = np.isin(start, [6.25 + 1.25j, 6.75 + 1.25j])
        assert in_corner_pattern(traced.splines, nodes(traced))[tip].tolist() == [True, True]
        assert back(traced.curves.control)[tip].imag.max() < 1.5


def test_a_shallow_staircase_is_straightened():
    y, x = np.indices((10, 32))
    pixels = draw("#.")[0][(y > 0.5 + x // 4) * 1]

    def wobble(curves):
        traced = stages(pixels, curves=curves)
        knots = traced.curves.knot[~traced.faces.on_frame]
        knots = knots[np.abs(knots.real - 16) < 11]
        return np.std(knots.imag - knots.real / 4)

    assert wobble("paper") < wobble("plain") / 2


def test_a_disc_gets_rounder_without_facets_or_shrinking():
    plain, paper = (stages(disc(16), "clear", curves) for curves in ("plain", "paper"))
    radii = np.abs(paper.curves.middle - (8 + 8j))
    assert turns(paper).sum() < 0.7 * turns(plain).sum()
    assert turns(paper).max() < np.radians(25)
    assert np.abs(radii - 8).max() < 0.35


def test_under_paper_a_seed_gives_the_same_bytes_and_another_seed_others():
    first, again, other = (written(disc(9), curves="paper", seed=seed) for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("curves", ["fit", "plain", "pixels"])
def test_the_other_methods_have_no_randomness(curves):
    assert written(disc(9), curves=curves, seed=1) == written(disc(9), curves=curves, seed=2)
