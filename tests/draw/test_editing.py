"""Edits made by real Inkscape, saved, and drawn by our rasterizer."""

import numpy as np
import pytest
from lxml import etree

from depixel.write.check import check
from support.renderers import difference, in_depixel, run_inkscape
from support.samples import FACE, size_of, svg_of
from support.sprites import PALETTE, draw

ZOOM = 9
INKSCAPE = "{http://www.inkscape.org/namespaces/inkscape}"
BOX = draw("gggggg ggrrgg ggrrgg gggggg")

BLACK = 'select-by-selector:[fill="#000000"]'
EYES = 'select-by-selector:svg > g > g > [fill="#000000"]'
RED = 'select-by-selector:[fill="#dc1e1e"]'
GREEN = "object-set-attribute:style,fill:#1eb43c"
CUTOUT = {"layout": "cutout"}

EDITS = {
    "untouched": (FACE, {"shading": "smooth", "background": "white"}, "select-clear"),
    "moved": (FACE, {"shading": "smooth"}, "select-all:no-layers; transform-translate:8,0"),
    "by_colour": (FACE, {}, f"{BLACK}; {GREEN}"),
    "one_shape": (FACE, {}, f"{EYES}:last-child; {GREEN}"),
    "lifted": (FACE, {}, f"{EYES}; delete"),
    "deleted": (FACE, CUTOUT, f"{RED}; delete"),
    # The command line has no node tool, so the corner (4, 3) is moved in the path's data.
    "node": (BOX, {**CUTOUT, "curves": "pixels"}, f"{RED}; object-set-attribute:d,M2 1H4L3 2L2 3Z"),
}


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder, actions = tmp_path_factory.mktemp("inkscape"), []
    for name, (pixels, options, edit) in EDITS.items():
        (folder / f"{name}.svg").write_text(svg_of(pixels, **options))
        actions.append(
            f"file-open:{name}.svg; {edit}; export-filename:{name}_saved.svg; export-do; file-close"
        )
    run_inkscape(folder, actions)
    return {name: (folder / f"{name}_saved.svg").read_bytes() for name in EDITS}


def drawn(svg, pixels=FACE):
    return in_depixel([svg], [size_of(pixels, ZOOM)])[0]


def centres(picture):
    return picture[ZOOM // 2 :: ZOOM, ZOOM // 2 :: ZOOM]


def where(pixels, mark):
    return (pixels == PALETTE[mark]).all(axis=-1)


def test_a_save_keeps_its_layers_its_looks_and_the_contract(saved):
    root = etree.fromstring(saved["untouched"])
    names = [g.get(f"{INKSCAPE}label") for g in root if g.get(f"{INKSCAPE}groupmode") == "layer"]
    assert names == ["Background", "Colours"]
    assert np.array_equal(drawn(saved["untouched"]), drawn(svg_of(FACE, **EDITS["untouched"][1])))
    assert not check(saved["untouched"])


def test_shading_moves_with_its_shapes(saved):
    before, after = drawn(svg_of(FACE, shading="smooth")), drawn(saved["moved"])
    assert difference(before[:, :-ZOOM], after[:, ZOOM:]).mean() < 0.1


def test_a_colour_is_changed_everywhere_at_once(saved):
    repainted = svg_of(FACE).replace("#000000", "#1eb43c")
    assert np.array_equal(drawn(saved["by_colour"]), drawn(repainted))
    assert where(drawn(saved["by_colour"]), "g").any()


def test_one_eye_is_recoloured_alone(saved):
    before, after = drawn(svg_of(FACE)), drawn(saved["one_shape"])
    rows, columns = np.nonzero(difference(before, after))
    assert np.ptp(rows) < 3 * ZOOM and np.ptp(columns) < 2 * ZOOM
    assert np.array_equal(before[..., 3], after[..., 3])


def test_deleting_the_eyes_leaves_a_whole_face(saved):
    after = drawn(saved["lifted"])
    assert np.array_equal(after[..., 3], drawn(svg_of(FACE))[..., 3])
    assert where(centres(after), ".")[3:5, [5, 8]].all()


def test_deleting_a_cutout_shape_leaves_a_hole_of_just_its_shape(saved):
    before, after = drawn(svg_of(FACE, **CUTOUT)), drawn(saved["deleted"])
    assert where(before, "r").any() and not after[where(before, "r"), 3].any()
    assert all((after[where(before, mark)] == PALETTE[mark]).all() for mark in "#.,;")


def test_moving_a_cutout_node_uncovers_nothing_hidden(saved):
    after = drawn(saved["node"], BOX)
    assert tuple(centres(after)[1, 2]) == PALETTE["r"] and not centres(after)[2, 3].any()
    assert np.array_equal(where(centres(after), "g"), where(BOX, "g"))
