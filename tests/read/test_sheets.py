"""Cutting sheets, and the choice of border."""

import numpy as np
import pytest

from depixel.errors import InputError
from depixel.options import Options
from depixel.read.border import choose_border
from depixel.read.sheet import cut
from support.image_files import load
from support.sprites import DATA, draw, needs_data


def places(width, height, **options):
    cells, _ = cut([np.zeros((height, width, 4), np.uint8)], Options(**options))
    return [(cell.origin, cell.label) for cell in cells]


def test_without_cells_the_picture_is_one_cell():
    assert places(5, 3) == [((0, 0), "")]


def test_cells_are_cut_in_reading_order_past_spacing_and_margin():
    sheet = draw("####### #rr#gg# ####### #bb#..# #######")
    cells, _ = cut([sheet], Options(cells=(2, 1), spacing=1, margin=1))
    assert [cell.origin for cell in cells] == [(1, 1), (4, 1), (1, 3), (4, 3)]
    assert [cell.label for cell in cells] == ["_r0_c0", "_r0_c1", "_r1_c0", "_r1_c1"]
    assert np.array_equal([cell.frames[0].pixels[0] for cell in cells], draw("rr gg bb .."))


@pytest.mark.parametrize("width", [17, 18])
def test_spacing_may_follow_the_last_cell(width):
    assert len(places(width, 8, cells=(8, 8), spacing=1)) == 2


def test_a_margin_as_wide_as_a_cell_is_not_taken_for_one():
    assert places(12, 12, cells=(4, 4), margin=4) == [((4, 4), "_r0_c0")]


def test_a_sheet_with_a_remainder_has_the_cells_that_fit_and_says_so():
    cells, (note,) = cut([np.zeros((37, 70, 4), np.uint8)], Options(cells=16))
    assert [cell.origin for cell in cells] == [(x, y) for y in (0, 16) for x in (0, 16, 32, 48)]
    assert "4×2 cells of 16×16 fit" in note
    assert "6 on the right and 5 below" in note


def test_a_sheet_without_room_for_one_cell_is_refused():
    with pytest.raises(InputError, match=r"no cell of 16×16 .* in 16×9"):
        places(16, 9, cells=(16, 16))


@pytest.mark.parametrize(
    ("cell", "options", "suggested"),
    [("rg gr", {}, True), ("r_ _r", {}, False), ("rg gr", {"border": "extend"}, False)],
)
def test_joining_is_suggested_for_cells_that_look_like_tiles(cell, options, suggested):
    _, notes = cut([np.tile(draw(cell), (2, 2, 1))], Options(cells=2, **options))
    assert ["--border join" in note for note in notes] == [True] * suggested


def scene_with(marks):
    pixels = np.tile(draw("gb bg"), (8, 8, 1))
    for (y, x), mark in marks.items():
        pixels[y, x] = draw(mark)[0, 0]
    return pixels


@pytest.mark.parametrize(
    ("pixels", "border"),
    [
        (draw("_r_ rrr _r_"), "clear"),
        (scene_with(dict.fromkeys([(0, 0), (0, -1), (-1, 0), (-1, -1)], "_")), "clear"),
        (draw("_"), "clear"),
        (draw("rg gr"), "extend"),
        (draw("tt tt"), "extend"),
        (draw("rrr r_r rrr"), "extend"),
        (scene_with({(0, 0): "t", (0, 5): "t", (0, -1): "t", (7, 0): "_", (8, 8): "_"}), "extend"),
    ],
)
def test_a_sprite_is_told_from_a_scene(pixels, border):
    assert choose_border([pixels], Options()) == border


def test_a_sprite_that_fills_one_frame_is_still_a_sprite():
    assert choose_border([draw("rr rr"), draw("__ rr")], Options()) == "clear"


def test_a_border_that_is_asked_for_is_used():
    assert choose_border([draw("_r_")], Options(border="wrap")) == "wrap"


@needs_data
@pytest.mark.parametrize(
    ("folder", "border"),
    [("sprites", "clear"), ("animated", "clear"), ("tiles", "extend"), ("scenes", "extend")],
)
def test_real_art_gets_the_right_border_and_no_warning(folder, border):
    pictures = [load(path) for path in (DATA / "real" / folder).iterdir()]
    assert {(choose_border(p.frames, Options()), p.warnings) for p in pictures} == {(border, ())}


@pytest.mark.parametrize(
    ("text", "border"),
    [
        ("_r__r_ rrggrr _r__r_ _r__r_ rrggrr _r__r_", "extend"),  # a ladder
        ("rrrrrr _r__r_ _r__r_ rrrrrr _r__r_ _r__r_", "extend"),  # one with a rung on the edge
        ("r__r__ _r__r_ __r__r r__r__ _r__r_ __r__r", "extend"),  # a mesh
        ("______ _rrrr_ _r__r_ _r__r_ _r__r_", "extend"),  # a ladder's top
        ("_____ _____ rrrr_ ___r_ ___r_ ___r_", "extend"),  # a bend
        ("_###_ _#r#_ _#r#_ _#r#_ _#r#_ _###_", "clear"),  # a post that its outline closes
        ("_____ __r__ _rrr_ _rrr_ _rrr_", "clear"),  # a dome
    ],
)
def test_bars_that_run_into_the_edge_go_on_beyond_it(text, border):
    assert {choose_border([np.rot90(draw(text), n)], Options()) for n in range(4)} == {border}


def test_a_ball_closes_however_tightly_it_is_cropped():
    for side in range(6, 65):
        distance = np.hypot(*np.indices((side, side)) - (side - 1) / 2)
        for radius in side / 2, side / 2 + 0.4, side * 0.58:
            assert choose_border([draw("r") * (distance < radius)[..., None]], Options()) == "clear"


def loose(*frames):
    return cut([draw(frame) for frame in frames], Options(cells="auto"))


def test_loose_sprites_come_in_reading_order_each_with_only_its_own_pixels():
    cells, notes = loose("______gg__ rrrrr_gg__ r_______g_ r_bbbb____ __bbbb__..")
    assert [(cell.label, cell.box) for cell in cells] == [
        ("_0", (0, 1, 5, 3)),
        ("_1", (6, 0, 3, 3)),
        ("_2", (2, 3, 4, 2)),
        ("_3", (8, 4, 2, 1)),
    ]
    assert np.array_equal(cells[0].frames[0].pixels, draw("rrrrr r____ r____"))
    assert notes == ["found 4 sprites"]


@pytest.mark.parametrize(
    ("sheet", "boxes"),
    [
        ("rrr__.___ggg rrr______ggg", [(0, 0, 6, 2), (9, 0, 3, 2)]),  # a spark
        ("rrr__._ggg rrr____ggg", [(0, 0, 3, 2), (5, 0, 5, 2)]),  # goes to the nearer
        ("rrr__.__. rrr______", [(0, 0, 9, 2)]),  # a trail of them
        ("rrr___. rrr____", [(0, 0, 3, 2), (6, 0, 1, 1)]),  # too far
        ("rrrrrrrrr r_______r r_ggggg_r r_ggggg_r _________", [(0, 0, 9, 4)]),  # within
        ("r__g____ _r__g___ __r__g__ ___r__g_ ____r___ _____r__", [(0, 0, 6, 6), (3, 0, 4, 4)]),
    ],
)
def test_a_spark_belongs_to_the_sprite_that_it_is_close_to(sheet, boxes):
    assert [cell.box for cell in loose(sheet)[0]] == boxes


def test_an_item_beside_a_large_sprite_is_no_spark():
    assert len(loose(("r" * 24 + "_gggggg ") * 6 + ("r" * 24 + "_______ ") * 18)[0]) == 2


def test_a_loose_sprite_s_cell_holds_all_its_frames():
    assert [cell.box for cell in loose("r___g", "_r__g")[0]] == [(0, 0, 2, 1), (4, 0, 1, 1)]


def test_a_sheet_with_no_clear_space_is_one_cell_with_advice():
    (cell,), (note,) = loose("r.g")
    assert (cell.box, "--remove-background" in note) == ((0, 0, 3, 1), True)
