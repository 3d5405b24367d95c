import numpy as np
import pytest
from lxml import etree
from PIL import Image

from depixel import stages
from depixel.bitmap import Bitmap
from depixel.cli import main
from depixel.options import Options
from depixel.stages.marks import Pen, dots, strokes
from support.renderers import difference, in_depixel, in_resvg
from support.sprites import draw, random_picture

NAMES = ["0_tones", "1_graph", "2_resolved", "3_cells", "4_splines", "5_curves", "6_fit"]
RED, BLUE, INK, GREEN = (230, 20, 60), (20, 80, 230), (20, 22, 28), (10, 150, 80)
SCALE = 80

DIAGONAL = """
    #....
    .#...
    ..#..
    ...#.
"""


def stage_svgs(pixels, options, border):
    return stages.stage_svgs(Bitmap(pixels, border), options)


def colour_at(text, stage, points, border="extend", **options):
    pixels = draw(text)
    svg = stage_svgs(pixels, Options(**options), border)[stage]
    (image,) = in_depixel([svg], [(SCALE * pixels.shape[1], SCALE * pixels.shape[0])])
    return [tuple(image[int(SCALE * y), int(SCALE * x), :3].tolist()) for x, y in points]


def is_grey(colour):
    return len(set(colour)) == 1


def test_lines_that_go_on_are_one_subpath():
    (path,) = strokes(Pen("red", 0.5), np.array([[0, 1], [1, 1 + 0.25j], [1000.25, 1001]]))
    attributes = {"stroke": "red", "stroke-width": "0.5", "d": "M0 0l1 0l0 0.25M1000.25 0l0.75 0"}
    assert path.get_xml().attrib == attributes


def test_a_repeated_point_is_one_dot_and_no_points_are_no_markup():
    (path,) = dots(Pen("red", 1), np.array([2j, 2j]))
    assert path.tostring().count("M") == 1
    assert dots(Pen("red", 1), np.array([], complex)) == []


def test_the_graph_marks_both_diagonals_of_a_crossing():
    falling, rising, flat = colour_at(DIAGONAL, "1_graph", [(1.8, 1.8), (2.2, 1.8), (3.8, 0.8)])
    assert (falling, rising, flat) == (RED, RED, BLUE)


def test_the_resolved_graph_keeps_the_winner_and_no_diagonals_in_flat_blocks():
    winner, *dropped = colour_at(DIAGONAL, "2_resolved", [(1.8, 1.8), (2.2, 1.8), (3.8, 0.8)])
    assert winner == RED
    assert all(map(is_grey, dropped))


def test_cells_of_one_colour_are_drawn_too_and_bend_round_a_diagonal():
    same, bent, corner = colour_at(DIAGONAL, "3_cells", [(4, 0.5), (2.25, 1.75), (2, 1.75)])
    assert same == bent == INK
    assert is_grey(corner)


def test_splines_show_corner_patterns_control_points_and_soft_edges():
    text = """
        .......,
        .####..,
        .####..,
        .......,
        ..#....,
        .......,
    """
    points = [(3, 1), (7, 2.5), (3.5, 1)]
    assert colour_at(text, "4_splines", points) == [BLUE, GREEN, INK]
    svg = stage_svgs(draw("....... ...#... ...#... ...#... ......."), Options(), "extend")
    corners = etree.fromstring(svg["4_splines"]).find(".//*[@stroke='#e6143c']").get("d")
    assert "M3.25 1.25" in corners and "M3.75 3.75" in corners


def test_the_last_stage_shows_the_chosen_curves():
    box = "...... .####. .####. .####. ......"
    assert colour_at(box, "5_curves", [(1, 1)], curves="pixels") == [BLUE]
    assert is_grey(*colour_at(box, "5_curves", [(1, 1)], curves="plain"))


def test_the_fit_s_stage_shows_corners_claims_and_votes():
    wedge = "......... .#....... .###..... .#####... .#######. .#######. .#######. ........."
    corner, side, slope = colour_at(wedge, "6_fit", [(1, 7), (4, 7), (4, 2.5)])
    assert (corner, side, slope) == (RED, INK, BLUE)
    assert "6_fit" not in stage_svgs(draw(wedge), Options(curves="plain"), "extend")


def test_the_source_lies_the_right_way_up_beneath_the_marks():
    red, blue = colour_at("r. .b", "3_cells", [(0.4, 0.4), (1.6, 1.6)])
    assert np.argmax(red) == 0 and np.argmax(blue) == 2


def test_a_tile_has_no_frame_and_its_cells_bend_at_the_edge():
    tile, node = "#... .#.. ..#. ...#", [(0.12, 3.88)]
    assert colour_at(tile, "3_cells", node, "wrap") != colour_at(tile, "3_cells", node, "extend")


@pytest.mark.parametrize("border", ["clear", "extend", "wrap"])
@pytest.mark.parametrize(
    "pixels",
    [draw("#"), draw("__ __"), draw("# . r"), draw("r.r t#t"), *map(random_picture, range(3))],
)
def test_every_stage_is_a_standalone_picture_of_the_canvas(pixels, border):
    svgs = stage_svgs(pixels, Options(), border)
    assert list(svgs) == NAMES
    for svg in svgs.values():
        assert etree.fromstring(svg).get("viewBox") == f"0 0 {pixels.shape[1]} {pixels.shape[0]}"
        assert "nan" not in svg


def test_cairo_and_resvg_draw_the_stages_alike():
    svgs = list(stage_svgs(draw(DIAGONAL), Options(), "extend").values())
    sizes = [(160, 128)] * len(svgs)
    for ours, theirs in zip(in_depixel(svgs, sizes), in_resvg(svgs, sizes), strict=True):
        assert difference(ours, theirs).mean() < 3


def test_debug_writes_each_stage(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Image.fromarray(draw(DIAGONAL)).save("line.png")
    assert main(["line.png", "-o", "line.svg", "--debug", "stages"]) == 0
    written = sorted(path.name for path in (tmp_path / "stages").iterdir())
    assert written == [f"line_{name}.{kind}" for name in NAMES for kind in ("png", "svg")]
