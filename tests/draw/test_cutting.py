"""Silhouettes, offsets and lines: what a cutter, a laser or a pen follows."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from lxml import etree
from PIL import Image

import depixel
from depixel.errors import OptionError
from depixel.options import Options
from depixel.scene import Page
from depixel.write.check import check
from support.geometry import colours_at, paths, pieces, rings
from support.renderers import RENDERERS, in_resvg
from support.samples import FACE, FLAG, GLASS, scene_of, svg_from, svg_of
from support.sprites import PALETTE, draw
from support.tracing import along, distances, written

LABEL = "{http://www.inkscape.org/namespaces/inkscape}label"
HOOK = draw("###___ #_#___ ###___ #_____ #_____ ######")


def outline(svg):
    ((_, found),) = paths(svg)
    return found


def solid(pixels):
    """Which pixels are in the silhouette."""
    height, width = pixels.shape[:2]
    svg = svg_of(pixels, silhouette=True)
    return colours_at(svg, np.arange(width) + 0.5, np.arange(height) + 0.5)[..., 3] > 0


def strokes(svg):
    return [ring for data in re.findall(' d="([^"]*)"', svg) for ring in rings(data)]


def wide(pixels, **options):
    """The SVG of art whose pixels are twice as wide as high."""
    height, width = pixels.shape[:2]
    scene = replace(scene_of(pixels), page=Page((0, 0, width, height), (2 * width, height)))
    return svg_from([scene], Options(**options))


@pytest.mark.parametrize("shadow", [(0, 0, 0, 200), (255, 220, 0, 60)])
def test_a_shadow_or_a_glow_is_no_part_of_a_silhouette(shadow):
    pixels = draw("rrrr____ rrrrbbb_ rrrrbbb_ rrrrbbb_ rrrr____")
    pixels[(pixels == PALETTE["b"]).all(axis=-1)] = shadow
    assert np.array_equal(solid(pixels), pixels[..., 3] == 255)


def test_an_opaque_speck_in_a_shadow_goes_with_it():
    pixels = draw("rrrr____ rrrrbbb_ rrrrb#b_ rrrrbbb_ rrrr____")
    pixels[(pixels == PALETTE["b"]).all(axis=-1)] = 0, 0, 0, 200
    assert not solid(pixels)[:, 4:].any()


@pytest.mark.parametrize(
    ("text", "faint"),
    [
        ("rrrrr rbbbr rbbbr rrrrr _____", (90, 90, 255, 40)),  # glass
        ("bbbbb brbrb bbbbb bbbbb _____", (90, 90, 255, 40)),  # a ghost
        ("###__ ###bb ###bb ###__ _____", (0, 0, 0, 200)),  # ink
    ],
)
def test_what_is_faint_but_no_shadow_stays(text, faint):
    pixels = draw(text)
    pixels[(pixels == PALETTE["b"]).all(axis=-1)] = faint
    assert np.array_equal(solid(pixels), pixels[..., 3] > 0)


@pytest.mark.parametrize("offset", [0.5, 2, 30])
def test_a_cut_line_is_one_smooth_ring_that_far_out_and_on_the_page(offset):
    svg = svg_of(HOOK, silhouette=True, offset=offset)
    (ring,) = outline(svg)
    start, control, end = pieces([ring]).T
    points = along(pieces([ring]))
    gaps = distances(points, pieces(outline(svg_of(HOOK, silhouette=True)))) / offset
    assert gaps.min() > 0.96 and abs(np.median(gaps) - 1) < 0.02 and gaps.max() < 1.2
    assert np.abs(np.angle(np.roll(control - start, -1) / (end - control), deg=True)).max() < 12
    x, y, width, height = map(float, etree.fromstring(svg).get("viewBox").split())
    assert x < points.real.min() and points.real.max() < x + width < 6.2 + 1.01 * offset
    assert y < points.imag.min() and points.imag.max() < y + height


def test_parts_that_lie_apart_make_one_sticker_but_a_sheets_sprites_do_not():
    pixels = draw("____________ _##______##_ _##______##_ ____________")
    assert len(outline(svg_of(pixels, silhouette=True, offset=0.5))) == 1
    sheet = depixel.vectorize(pixels, grid=1, cells="6x4")
    assert len(outline(depixel.to_svg(sheet, silhouette=True, offset=0.5))) == 2


def test_a_border_is_the_cut_line_in_white_beneath_the_same_drawing():
    svg, cut = (svg_of(FACE, size="60mm", offset="5mm", silhouette=s) for s in (False, True))
    root = etree.fromstring(svg)
    assert [layer.get(LABEL) for layer in root] == ["Border", "Colours"]
    assert paths(svg) == [(PALETTE["."], outline(cut)), *paths(svg_of(FACE))]
    assert dict(root.attrib) == dict(etree.fromstring(cut).attrib)
    width = float(root.get("viewBox").split()[2])
    assert float(root.get("width").removesuffix("mm")) / width == pytest.approx(60 / 12)
    figure = pieces(outline(svg_of(FACE, silhouette=True)))
    assert distances(along(pieces(outline(cut))), figure) == pytest.approx(1, abs=0.05)


def test_nothing_has_no_cut_line_and_no_lines():
    for options in {"offset": 2}, {"layout": "lines"}, {"silhouette": True, "offset": 2}:
        assert "<path" not in svg_of(draw("__ __"), **options)


@pytest.mark.parametrize(
    "options", [{"offset": 1e6}, {"offset": "3cm", "size": "5cm", "canvas": 9}]
)
def test_an_absurd_offset_is_refused(options):
    with pytest.raises(OptionError, match="offset"):
        svg_of(FACE, **options)


@pytest.mark.parametrize("pixels", [FACE, FLAG, GLASS])
@pytest.mark.parametrize("cells", [None, "2x2"])
def test_lines_draw_every_edge_once_in_the_fewest_strokes(pixels, cells):
    svg = written(pixels, "lines", cells=cells)
    assert 'fill="none"' in svg and 'fill="#' not in svg and not check(svg.encode())
    drawn = pieces(strokes(svg))
    edges = [pieces(outline) for _, outline in paths(written(pixels, "cutout", cells=cells))]
    rim = pieces(outline(written(pixels, silhouette=True, cells=cells)))

    def length(some):
        return np.abs(np.diff(along(some))).sum()

    # Shapes and silhouette together go along each edge twice.
    assert length(drawn) == pytest.approx(length(np.vstack([*edges, rim])) / 2, rel=1e-3)
    assert distances(along(np.vstack(edges), 1), drawn, 2).max() < 0.01
    ends = Counter(p for s in strokes(svg) if s[0][0] != s[-1][2] for p in (s[0][0], s[-1][2]))
    assert set(ends.values()) == {1}


def test_a_line_goes_straight_on_through_a_junction():
    found = strokes(written(draw("rrgg rrgg bbbb bbbb"), "lines", curves="pixels"))
    assert any({start, end} == {200j, 400 + 200j} for line in found for start, _, end in line)


@pytest.mark.parametrize("renderer", RENDERERS.values())
def test_a_border_is_equally_wide_all_round_when_pixels_are_not_square(renderer):
    svgs = [wide(draw("rrrr " * 4), offset=1, **more) for more in ({}, {"canvas": 194})]
    for picture in renderer(svgs, [(194, 132), (194, 194)]):
        red = Image.fromarray((picture[..., 1] < 128) & (picture[..., 3] > 128)).getbbox()
        whole = Image.fromarray(picture[..., 3] > 128).getbbox()
        assert np.abs(np.subtract(red, whole)) == pytest.approx(32, abs=1.5)
        assert np.subtract(red[2:], red[:2]) == pytest.approx((127, 64), abs=1.5)


@pytest.mark.parametrize("canvas", [None, 64])
def test_a_stroke_is_equally_wide_in_both_directions_when_pixels_are_not_square(canvas):
    svg = wide(draw("rrgg rrgg bbbb bbbb"), layout="lines", canvas=canvas)
    (picture,) = in_resvg([svg], [(640, 640 if canvas else 320)])
    ink = picture[160:480, :, 3] / 255 if canvas else picture[..., 3] / 255
    assert ink[80, 300:340].sum() == pytest.approx(10, abs=0.5)
    assert ink[140:180, 160].sum() == pytest.approx(10, abs=0.5)
