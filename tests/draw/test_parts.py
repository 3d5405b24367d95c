"""Groups follow the parts, and a deleted shape uncovers the part that it lay on."""

import numpy as np
import pytest
from lxml import etree
from PIL import Image

from depixel.draw.names import group_name
from support.geometry import colours_at, spread
from support.renderers import in_resvg
from support.samples import svg_of
from support.sprites import DATA, PALETTE, draw, needs_data
from support.tracing import written

LABEL = "{http://www.inkscape.org/namespaces/inkscape}label"

# A cap with a shaded side, a spot at its rim and two spots that touch, on a stem of its own.
MUSHROOM = draw("""
    ____________________
    _____##########_____
    ___##....rrr...##___
    __#,.....rrr.....#__
    _#,,......r.......#_
    _#,,..............#_
    _#,,,....bbrr.....#_
    _#,,,....bbrr.....#_
    _#,,,,............#_
    __################__
    _______#gggg#_______
    _______#gggg#_______
    _______######_______
    ____________________
""")


def fill_of(mark):
    return "#" + bytes(PALETTE[mark][:3]).hex()


def top_level(svg):
    """The fills in each thing that one click selects."""
    (layer,) = etree.fromstring(svg)
    return [{each.get("fill") for each in thing.iter()} - {None} for thing in layer]


def uncovered(svg, fill, size):
    """The share of each colour in what shows once the shapes with this fill are deleted."""
    root = etree.fromstring(svg)
    for path in root.xpath(f'//*[@fill="{fill}"]'):
        path.getparent().remove(path)
    xs, ys = spread(size[1], 8), spread(size[0], 8)
    before, after = (colours_at(each, xs, ys) for each in (svg, etree.tostring(root).decode()))
    shown = after[(before != after).any(axis=-1)][:, :3].astype(np.uint8)
    colours, counts = np.unique(shown, axis=0, return_counts=True)
    return {"#" + bytes(c).hex(): n / counts.sum() for c, n in zip(colours, counts, strict=True)}


def test_a_cap_with_its_shades_and_spots_is_one_thing_and_its_outline_and_stem_are_others():
    things = [set(map(fill_of, marks)) for marks in ("#", ".,rb", "g")]
    assert top_level(svg_of(MUSHROOM)) == things


def test_a_group_is_named_by_its_colour_and_its_place():
    (layer,) = etree.fromstring(svg_of(MUSHROOM))
    assert layer[1].get(LABEL) == "white at 11,5"


@pytest.mark.parametrize(
    ("rgb", "name"),
    [("000000", "black"), ("808088", "grey"), ("f00010", "red"), ("885818", "brown"),
     ("003000", "dark green"), ("c0d0ff", "pale blue")],
)  # fmt: skip
def test_colours_have_plain_names(rgb, name):
    assert group_name((*bytes.fromhex(rgb), 255), 2.2 + 7j) == f"{name} at 2,7"


@pytest.mark.parametrize("mark", "rb,")
def test_deleting_a_spot_or_a_shade_uncovers_the_cap(mark):
    shares = uncovered(svg_of(MUSHROOM), fill_of(mark), MUSHROOM.shape)
    # A trap leaves the neighbour a fifth of a pixel fatter.
    assert shares[fill_of(".")] > 0.85


def test_a_base_leaves_no_hairline_at_the_rim_of_what_lies_on_it():
    (picture,) = in_resvg([svg_of(MUSHROOM)], [(130, 91)])
    # Between the red spot and the black outline, an unchoked cap adds some 50 levels of green.
    assert picture[11:16, 64:72, 1].max() < PALETTE["r"][1] + 15


def test_things_on_a_backdrop_are_not_part_of_it():
    pixels = draw("bbbbbbbbbb bbbbbbbbbb bbrrbbbbbb bbrrbbggbb bbbbbbggbb bbbbbbbbbb bbbbbbbbbb")
    assert sorted(map(len, top_level(svg_of(pixels)))) == [1, 1, 1]


def test_grain_of_one_colour_is_one_shape():
    pixels = draw("_........_ _.,...,.._ _........_ _...,..,._ _........_")
    assert svg_of(pixels).count("<path") == 2


def test_a_part_goes_on_from_one_cell_into_the_next():
    pixels = draw("____________ _.,......,._ _.........._ ____________")
    assert len(top_level(written(pixels, cells="6x4"))) == 1


@needs_data
@pytest.mark.parametrize("colour", ["spot", "shade"])
def test_toads_spots_leave_no_black_hole(colour):
    pixels = np.array(Image.open(DATA / "paper" / "sma_toad_input.png").convert("RGBA"))[:16]
    fill = "#" + bytes(pixels[{"spot": (4, 12), "shade": (7, 12)}[colour]][:3]).hex()
    shares = uncovered(written(pixels), fill, pixels.shape)
    assert sum(share for shown, share in shares.items() if shown < "#400000") < 0.12
