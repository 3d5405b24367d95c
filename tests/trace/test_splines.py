"""Step 4: splines, their junctions, and soft edges."""

from collections import Counter

import numpy as np
import pytest

import depixel
from support.sprites import draw, random_picture
from support.tracing import (
    along,
    boundaries,
    distances,
    nodes,
    rendered,
    shaded_areas,
    stages,
    symmetries,
)


def continuing(pixels, node):
    """The compass points between which a spline goes on through a node, such as "EW"."""
    found = set()
    for image, back in symmetries(pixels):
        traced = stages(image)
        points, splines = back(nodes(traced)), traced.splines
        vertices = np.setdiff1d(np.flatnonzero(points == node), splines.ends)
        steps = points[np.concatenate([splines.before[vertices], splines.after[vertices]])] - node
        quarters = np.rint(np.angle(steps) / (np.pi / 2)).astype(int)
        found.add("".join(sorted("ESWN"[quarter] for quarter in quarters)))
    assert len(found) == 1, "the junction does not turn with the picture"
    return found.pop()


def test_an_outline_is_one_closed_uniform_b_spline_on_its_nodes():
    traced = stages(draw("_____ _rr__ _rrr_ _____"), "clear")
    points, curves = nodes(traced), traced.curves
    before, after = np.roll(points, 1), np.roll(points, -1)
    assert traced.splines.closed.tolist() == [True]
    assert len(points) == 10
    assert curves.control == pytest.approx(points)
    assert curves.knot == pytest.approx((points + after) / 2)
    assert curves.middle == pytest.approx((before + 6 * points + after) / 8)


@pytest.mark.parametrize(("text", "visible"), [(".;", True), (".,", False)])
def test_an_edge_is_visible_between_dissimilar_colours(text, visible):
    cells = stages(draw(text)).cells
    middles = cells.points[cells.tail].reshape(-1, 2).mean(axis=1).repeat(2)
    assert cells.visible[middles == 1 + 0.5j].tolist() == [visible] * 2


def test_two_contours_continue_past_a_shading_edge_even_round_a_corner():
    assert continuing(draw("rrrr rrrr RR.. RR.."), 2 + 2j) == "ES"


@pytest.mark.parametrize(("grey", "pair"), [(100, "ES"), (101, "EW")])
def test_an_edge_is_shading_up_to_a_distance_of_100(grey, pair):
    pixels = draw("#### #### ##.. ##..")
    pixels[2:, :2, :3] = grey
    assert continuing(pixels, 2 + 2j) == pair


def test_of_three_contours_the_straightest_pair_continues():
    assert continuing(draw("#### #### gg.. gg.."), 2 + 2j) == "EW"


@pytest.mark.parametrize("greys", [(60, 0, 120), (0, 60, 120)])
def test_with_two_shading_edges_the_straightest_pair_continues(greys):
    pixels = draw("#### #### #### ####")
    pixels[:2, :, :3], pixels[2:, :2, :3], pixels[2:, 2:, :3] = greys
    assert continuing(pixels, 2 + 2j) == "EW"


def test_the_outline_against_transparency_continues_whatever_meets_it():
    assert continuing(draw("rrrr rrrr gg__ gg__"), 2 + 2j) == "ES"


def test_the_third_curve_ends_on_the_continuing_one():
    pixels = draw("rrrr rrrr RR.. RR..")
    end = ((3 + 2j) + 6 * (2 + 2j) + (2 + 3j)) / 8
    scene = depixel.vectorize(pixels, curves="plain", grid=1)
    tips = np.array([(spans[0, 0], spans[-1, 2]) for spans in boundaries(scene)]).ravel()
    assert tips[np.abs(tips - (2 + 2j)) < 1] == pytest.approx([end] * 3, abs=0.008)


@pytest.mark.parametrize("curves", ["plain", "paper"])
@pytest.mark.parametrize("seed", range(8))
def test_every_third_curve_ends_on_its_host(seed, curves):
    pixels = np.hstack([draw("rrrr rrrr RR.. RR.."), np.resize(random_picture(seed), (4, 8, 4))])
    traced = stages(pixels, curves=curves)
    splines, control = traced.splines, traced.curves.control
    inside = (splines.hosts >= 0) & ~traced.faces.on_frame[splines.hosts]
    ends, hosts = splines.ends[inside], splines.hosts[inside]
    seats = control[splines.before[hosts]] + 6 * control[hosts] + control[splines.after[hosts]]
    assert len(ends)
    assert control[ends] == pytest.approx(seats / 8, abs=0.002)


@pytest.mark.parametrize(
    "text", ["##.. ##.. ..## ..##", "##.. ##.. ggbb ggbb", "rr__ rr__ __rr __rr"]
)
def test_where_four_contours_meet_none_continues(text):
    assert continuing(draw(text), 2 + 2j) == ""


def test_where_four_meet_two_contours_among_shading_edges_continue():
    assert continuing(draw("rrRR rrRR ;;.. ;;.."), 2 + 2j) == "EW"


def test_one_shading_edge_among_four_singles_out_no_pair():
    assert continuing(draw("rrRR rrRR gg.. gg.."), 2 + 2j) == ""


def test_a_visible_edge_that_ends_goes_on_as_a_soft_edge():
    pixels = draw(",,,, ,,,, ,.;; ..;;")
    assert continuing(pixels, 2 + 2j) == "ES"


def test_a_tie_between_two_ways_on_joins_none():
    assert continuing(draw(",,,, ,,,, ..;; ..;;"), 2 + 2j) == ""


def test_a_soft_edge_ends_on_a_visible_curve_without_bending_it():
    one, two = (
        depixel.vectorize(draw(text), curves="plain", grid=1).spans
        for text in ("###### ##...# #....# #...## ######", "###### ##.,,# #..,,# #..,## ######")
    )
    assert distances(along(one), two).max() < 2 / 30
    assert distances(along(two), one).max() > 1


def test_a_soft_diagonal_line_is_one_region_with_its_own_colour():
    pixels = draw(",..... .,.... ..,... ...,.. ....,. .....,")
    scene = depixel.vectorize(pixels, curves="plain", grid=1)
    assert scene.colours[:, 0].tolist().count(235) == 1
    assert len(set(shaded_areas(scene).tolist())) == 1
    assert (rendered(pixels, curves="plain").diagonal()[0, 4:-4] == 235).all()


def test_regions_share_a_shaded_area_only_across_soft_edges():
    scene = depixel.vectorize(draw(".,;#. .,;#."), curves="plain", grid=1)
    areas = Counter(shaded_areas(scene).tolist())
    assert sorted(areas.values()) == [1, 1, 3]


def bends(traced, back=lambda points: points):
    points, splines = back(nodes(traced)).tolist(), traced.splines
    return Counter(
        (point, frozenset({points[before], points[after]}))
        for point, before, after in zip(points, splines.before, splines.after, strict=True)
    )


@pytest.mark.parametrize("seed", range(10))
def test_splines_turn_and_mirror_with_the_picture(seed):
    pixels, border = random_picture(seed), ("clear", "extend")[seed % 2]
    expected = bends(stages(pixels, border))
    for image, back in symmetries(pixels):
        assert bends(stages(image, border), back) == expected
