"""The document, as four other renderers and a web page see it."""

import numpy as np
import pytest
from lxml import etree
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image

from depixel.write.check import check
from support.renderers import RENDERERS, chromium, data_url, difference, in_depixel
from support.samples import FACE, FLAG, GLASS, size_of, svg_of
from support.sprites import draw

LABEL = "{http://www.inkscape.org/namespaces/inkscape}label"
everywhere = pytest.mark.parametrize("renderer", RENDERERS.values())


def assert_alike(got, wanted):
    """Antialiasing differs along edges, and nothing else does."""
    gap = difference(got, wanted)
    around = sliding_window_view(np.pad(wanted, ((1, 1), (1, 1), (0, 0))), (3, 3), axis=(0, 1))
    even = np.ptp(around, axis=(3, 4)).max(axis=-1) <= 2
    assert gap.mean() < 2
    assert np.percentile(gap[even], 99) <= 3


@everywhere
def test_every_style_looks_as_it_does_in_our_png(renderer):
    styles = [{}, {"layout": "cutout"}, {"shading": "smooth"}, {"silhouette": True}]
    styles += [{"background": "#fc0", "shading": "smooth"}, {"layout": "lines"}]
    cases = [(pixels, style) for pixels in (FACE, FLAG, GLASS) for style in styles]
    svgs = [svg_of(pixels, **style) for pixels, style in cases]
    sizes = [size_of(pixels, 20) for pixels, _ in cases]
    svgs += [svg_of(GLASS, canvas=200, shading="smooth"), svg_of(FLAG, size="3in")]
    sizes += [(200, 200), size_of(FLAG, 20)]
    for svg, got, ours in zip(svgs, renderer(svgs, sizes), in_depixel(svgs, sizes), strict=True):
        assert not check(svg.encode())
        assert_alike(got, ours)


@everywhere
def test_a_stacked_picture_has_no_seams_at_any_zoom(renderer):
    sizes = [size_of(FLAG, zoom) for zoom in (2.5, 7.25, 16, 41.75)]
    svgs = [svg_of(FLAG, **style) for style in ({}, {"shading": "smooth"}) for _ in sizes]
    *stacked, cutout = renderer([*svgs, svg_of(FLAG, layout="cutout")], [*sizes, *sizes, sizes[1]])
    # A seam lets the page through all along an edge. An underlap tapers to nothing at the page's
    # edge, so a pixel there may fall a little short.
    assert (cutout[..., 3] < 245).sum() > 100
    assert max((picture[1:-1, 1:-1, 3] < 245).sum() for picture in stacked) < 3
    assert min(picture[..., 3].min() for picture in stacked) > 200


def test_a_page_can_use_it_as_an_image_as_a_background_and_inline():
    pictures = [FACE, FLAG, GLASS, FACE[:, ::-1], FACE]
    svgs = [svg_of(pixels, upscale=20, shading="smooth") for pixels in pictures]
    sizes = [size_of(pixels, 20) for pixels in pictures]
    images = [f'<img src="{data_url(svg)}">' for svg in svgs]
    backgrounds = [f'<div style="flex:1;background:url({data_url(svg)})"></div>' for svg in svgs]
    shown = chromium().pictures(images + backgrounds + svgs, sizes * 3)
    for got, ours in zip(shown, in_depixel(svgs, sizes) * 3, strict=True):
        assert_alike(got, ours)
    assert chromium().evaluate("document.styleSheets.length") == 0


def test_layers_have_names():
    root = etree.fromstring(svg_of(FACE, background="white", shading="smooth"))
    assert [layer.get(LABEL) for layer in root[1:]] == ["Background", "Colours"]


@pytest.mark.parametrize("style", [{"offset": 1}, {"layout": "cutout"}, {"layout": "lines"}])
def test_every_group_has_a_label(style):
    pixels = np.hstack([FACE, FACE * np.uint8([1, 1, 1, 0]) + FACE // 2 * np.uint8([0, 0, 0, 1])])
    labels = [group.get(LABEL) for group in etree.fromstring(svg_of(pixels, **style)).iter("{*}g")]
    assert len(labels) > 1 and all(labels)


def test_a_canvas_centres_the_drawing_in_a_square():
    svg = svg_of(draw("rrrr rrrr"), canvas=100)
    assert not check(svg.encode(), canvas=100)
    (picture,) = in_depixel([svg], [(100, 100)])
    assert Image.fromarray(picture).getbbox() == (0, 25, 100, 75)


def test_a_size_in_millimetres_is_that_size_in_a_browser():
    chromium().show(f'<img src="{data_url(svg_of(FLAG, size="76.2mm"))}">', (400, 400))
    size = chromium().evaluate("[document.images[0].width, document.images[0].height]")
    assert size == [3 * 96, 2 * 96]


def test_a_background_fills_the_whole_canvas_behind_the_drawing():
    svgs = [svg_of(GLASS, canvas=80, **style) for style in ({}, {"background": "#fc0"})]
    alone, backed = in_depixel(svgs, [(80, 80)] * 2)
    wanted = Image.alpha_composite(Image.new("RGBA", (80, 80), "#fc0"), Image.fromarray(alone))
    assert difference(backed, wanted).max() <= 2


def test_a_silhouette_is_one_black_shape_with_its_holes():
    svg = svg_of(GLASS, silhouette=True, shading="smooth")
    assert svg.count("<path") == 1
    shape, flat = in_depixel([svg, svg_of(GLASS)], [size_of(GLASS, 9)] * 2)
    assert not shape[..., :3].any()
    assert (shape[4::9, 4::9, 3] == 255 * (GLASS[..., 3] > 0)).all()
    assert not flat[shape[..., 3] == 0, 3].any()
