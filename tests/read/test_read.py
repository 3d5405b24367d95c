"""The colour key, the palette, the limits, sheets and the choice of border."""

import numpy as np
import pytest

from depixel.errors import InputError, LimitError
from depixel.options import Options
from depixel.read import limits
from depixel.read.border import choose_border
from depixel.read.sheet import cut
from support.image_files import animated, enlarged, load, png, sprite, still
from support.sprites import DATA, draw, needs_data


def colours_of(*frames):
    return {tuple(pixel[:3]) for frame in frames for pixel in frame[frame[..., 3] > 0].tolist()}


def noisy(pixels, seed=0):
    noise = np.random.default_rng(seed).integers(-6, 7, pixels.shape) * [1, 1, 1, 0]
    return (pixels + noise).clip(0, 255).astype(np.uint8)


def test_the_key_clears_its_colour_and_no_shade_of_it():
    assert np.array_equal(still(draw("rRg #rr"), key=(220, 30, 30)), draw("_Rg #__"))


def test_the_corner_key_is_the_first_frame_s_top_left_colour_in_every_frame():
    frames = load(animated([draw("gr"), draw("rg")], "PNG"), key="corner").frames
    assert np.array_equal(frames, [draw("_r"), draw("r_")])


def test_a_key_that_leaves_a_picture_opaque_gets_a_warning():
    (warning,) = load(draw("#r rr"), key="magenta").warnings
    assert warning == "no pixel has the key colour #ff00ff; --key corner would take #000000"
    assert not load(draw("_r rr"), key="magenta").warnings


def test_a_clear_corner_does_not_key_out_black():
    assert np.array_equal(still(draw("_# #r"), key="corner"), draw("_# #r"))


@needs_data
@pytest.mark.parametrize("key", ["#ff00ff", "corner"])
@pytest.mark.parametrize(
    ("name", "twin"),
    [
        ("colourkey/holiday_magenta.png", "holiday"),
        ("derived/holiday_magenta.bmp", "holiday"),
        ("derived/holiday_magenta.pcx", "holiday"),
        ("colourkey/dungeon_magenta.png", "dungeon"),
    ],
)
def test_keyed_sheets_equal_their_alpha_twins(name, twin, key):
    expected = still(DATA / f"real/colourkey/{twin}_alpha_twin.png")
    assert np.array_equal(still(DATA / "real" / name, key=key), expected)


@pytest.mark.parametrize("seed", range(5))
def test_reducing_a_noisy_palette_finds_the_artist_s_colours(seed):
    clean = sprite(seed)
    pixels = still(noisy(clean), colors=5)
    assert len(colours_of(pixels)) == 5
    assert np.abs(pixels.astype(int) - clean).max() <= 6


def test_a_palette_that_is_small_enough_is_left_alone():
    assert np.array_equal(still(draw("_.,;t"), colors=4), draw("_.,;t"))


def test_reducing_keeps_alpha_and_the_commonest_shade():
    assert np.array_equal(still(draw("_...,bbt"), colors=2), draw("_....bbt"))


def test_one_eye_outlasts_many_slight_shades():
    pixels = noisy(np.full((30, 30, 4), (200, 160, 120, 255), np.uint8))
    pixels[9, 9] = (0, 0, 0, 255)
    assert still(pixels, colors=2)[9, 9].tolist() == [0, 0, 0, 255]


def test_all_frames_share_one_palette():
    frames = [noisy(sprite(0), seed) for seed in range(3)]
    assert len(colours_of(*load(animated(frames, "PNG"), colors=5).frames)) == 5


def test_a_photograph_s_colours_are_reduced_alike_each_time():
    pixels = np.random.default_rng(0).integers(0, 256, (200, 200, 3), np.uint8)
    first = still(pixels, colors=16)
    assert len(colours_of(first)) == 16
    assert np.abs(first[..., :3].astype(int) - pixels).mean() < 30
    assert np.array_equal(first, still(pixels, colors=16))


def test_too_many_pixels_are_refused_from_the_header_alone():
    with pytest.raises(LimitError, match=r"60000×60000 .* 4096×4096.*--no-limits"):
        load(png(60000, 60000, 8, 6, []))


def test_the_limit_is_on_all_frames_together_and_can_be_lifted(monkeypatch):
    monkeypatch.setattr(limits, "MAX_SOURCE_SIDE", 2)
    data = animated([draw("rg gr"), draw("gr rg")], "GIF")
    assert still(draw("rg gr")).shape == (2, 2, 4)
    with pytest.raises(LimitError, match="in 2 frames"):
        load(data)
    assert len(load(data, no_limits=True).frames) == 2


def test_too_many_edges_are_refused_unless_a_way_out_is_taken():
    pixels = np.random.default_rng(0).integers(100, 200, (1450, 1450), np.uint8)
    with pytest.raises(LimitError, match=r"4,000,000.*--colors.*--no-limits"):
        load(pixels)
    for way_out in ({"no_limits": True}, {"colors": 2}):
        assert still(pixels, grid=1, **way_out).shape == (1450, 1450, 4)


def test_edges_are_counted_in_the_art_and_not_in_its_enlargement(monkeypatch):
    monkeypatch.setattr(limits, "MAX_EDGES", 1000)
    assert load(enlarged(sprite(0), 8)).page.pitch == (8, 8)
    with pytest.raises(LimitError):
        load(enlarged(sprite(0), 8), grid=1)


@pytest.mark.parametrize("shape", [(64, 64, 3), (160, 160)])
def test_a_picture_that_is_not_pixel_art_gets_a_warning(shape):
    (warning,) = load(np.random.default_rng(0).integers(0, 256, shape, np.uint8)).warnings
    assert "does not look like pixel art" in warning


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
