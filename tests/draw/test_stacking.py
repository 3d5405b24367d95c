"""The stacked layout: its order, its underlaps, and translucent shapes."""

import numpy as np
import pytest
from PIL import Image

from support.geometry import colours_at, paths, spread, windings
from support.renderers import RENDERERS
from support.samples import FACE, size_of, svg_of
from support.sprites import DATA, PALETTE, draw, needs_data, random_picture
from support.tracing import written

MARKS = {colour: mark for mark, colour in PALETTE.items()}


def covered(outline, pixels):
    """Which pixels' centres a shape lies over."""
    height, width = pixels.shape[:2]
    return windings(outline, np.arange(width) + 0.5, np.arange(height) + 0.5) != 0


def shapes(pixels, **options):
    return [(MARKS[colour], outline) for colour, outline in paths(svg_of(pixels, **options))]


def misdrawn(stacked, cutout, pixels, density=16):
    """The area, in pixels, over which two layouts differ."""
    xs, ys = spread(pixels.shape[1], density), spread(pixels.shape[0], density) + 0.007
    gap = np.abs(colours_at(stacked, xs, ys) - colours_at(cutout, xs, ys)).max(axis=-1)
    return (gap > 1.5).sum() / density**2


def test_the_outline_is_one_solid_shape_and_eyes_lie_on_a_whole_face():
    (mark, base), *others = shapes(FACE)
    assert mark == "#" and len(base) == 1
    assert np.array_equal(covered(base, FACE), FACE[..., 3] > 0)
    marks = [mark for mark, _ in others]
    face = others[marks.index(".")][1]
    assert marks.index(".") < marks.index("#") and marks.count("#") == 2
    assert len(face) == 1 and covered(face, FACE)[3:5, [5, 8]].all()


def test_what_encloses_lies_beneath_whatever_the_colours():
    target = np.pad(draw("#"), ((3, 3), (3, 3), (0, 0)))
    for inset, mark in enumerate(".#r"):
        target[inset : 7 - inset, inset : 7 - inset] = PALETTE[mark]
    target[3, 3] = PALETTE["#"]
    assert [(mark, len(rings)) for mark, rings in shapes(target)] == [(m, 1) for m in ".#r#"]


def test_an_outline_with_a_gap_is_still_solid():
    pixels = draw("""
        __________ __######__ _#......#_ _#......#_ _........#
        _#......#_ _#..##..#_ _#.####.#_ __######__ __________
    """)
    mark, base = shapes(pixels)[0]
    assert mark == "#" and covered(base, pixels)[2:8, 2:8].all()


@pytest.mark.parametrize("core", "_t")
def test_a_hole_stays_if_anything_deep_inside_can_be_seen_through(core):
    pixels = np.full((13, 13, 4), PALETTE["#"], np.uint8)
    pixels[2:-2, 2:-2], pixels[4:-4, 4:-4], pixels[6, 6] = (PALETTE[m] for m in ("r", "g", core))
    opaque = [outline for mark, outline in shapes(pixels) if mark in "#rg"]
    assert [len(rings) for rings in opaque] == [2, 2, 2]
    assert not any(covered(outline, pixels)[6, 6] for outline in opaque)


def test_an_underlap_does_not_pass_over_a_clear_island():
    pixels = draw("""
        ____________ _##########_ _#........#_ _#.._.....#_ _#........#_
        _#........#_ _#........#_ _####..####_ ____________
    """)
    assert misdrawn(svg_of(pixels), svg_of(pixels, layout="cutout"), pixels) == 0


def test_a_ragged_edge_is_underlapped_by_a_few_arcs():
    pixels = draw("rrrrrrrrrrrrrrrr " * 5 + "rr..rr..rr..rr.. " + "................ " * 4)
    (_, (lower,)), (_, (upper,)) = shapes(pixels, curves="pixels")
    assert len(upper) >= 16 and len(lower) <= 8


@pytest.mark.parametrize("seed", range(24))
def test_nothing_hidden_shows_however_smooth_the_curves(seed):
    pixels = random_picture(seed + 100, largest=7)
    options = {"border": ("clear", "extend")[seed % 2], "smoothness": 1, "antialias": "keep"}
    pixels[0, 0] = PALETTE["r"]
    stacked, cutout = (written(pixels, layout, **options) for layout in ("stacked", "cutout"))
    assert misdrawn(stacked, cutout, pixels) < 0.01


@needs_data
@pytest.mark.parametrize("smoothness", [0, 0.5, 1])
def test_yoshi_lies_on_a_solid_shape_although_his_eye_breaks_his_outline(smoothness):
    pixels = np.array(Image.open(DATA / "paper" / "smw_yoshi_input.png").convert("RGBA"))
    _, (_, base), *_ = paths(written(pixels, smoothness=smoothness))
    assert covered(base, pixels)[(pixels != pixels[0, 0]).any(axis=-1)].mean() > 0.98


@needs_data
def test_the_papers_sprites_are_small_and_hide_what_is_hidden():
    sizes = []
    for path in sorted((DATA / "paper").glob("*.png")):
        pixels = np.array(Image.open(path).convert("RGBA"))
        stacked = written(pixels)
        sizes.append(len(stacked))
        if pixels[..., 0].size < 700:
            assert misdrawn(stacked, written(pixels, "cutout"), pixels, 8) < 0.02, path.name
    assert np.mean(sizes) <= 1.05 * 7800


@pytest.mark.parametrize("renderer", RENDERERS.values())
def test_translucent_neighbours_have_no_hairline_between_them(renderer):
    y, x = np.mgrid[:12, :12]
    disc = (np.hypot(x - 5.5, y - 5.5) < 4)[..., None]
    alphas = (128, 128), (184, 208), (250, 240)
    pictures = [np.where(disc, (220, 30, 30, a), (40, 60, 220, b)).astype("B") for a, b in alphas]
    drawn = renderer([svg_of(picture) for picture in pictures], [size_of(disc, 7.25)] * 3)
    for picture, (inner, outer) in zip(drawn, alphas, strict=True):
        alpha = picture[..., 3].astype(int)
        assert min(inner, outer) - 2 <= alpha.min() and alpha.max() <= max(inner, outer) + 2
        assert abs(alpha[43, 43] - inner) <= 2 and abs(alpha[2, 2] - outer) <= 2


def test_a_translucent_shape_with_no_such_neighbour_is_one_plain_path():
    svg = svg_of(draw("##### #ttt# #ttt# #####"))
    assert svg.count("<path") == 2 and svg.count("opacity") == svg.count("fill-opacity") == 1
