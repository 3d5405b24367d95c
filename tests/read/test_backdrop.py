"""Colour keys, and the backdrop that is cleared where it reaches the edge."""

import numpy as np
import pytest
from PIL import Image

from support.image_files import animated, enlarged, load, saved, sprite, still
from support.sprites import DATA, PALETTE, draw, needs_data

FACE = """
    ___#___
    __#r#__
    _#.r.#_
    __#r#__
    ___#___
"""
RED, GREEN = PALETTE["r"][:3], PALETTE["g"][:3]


def removed(source, **options):
    return still(source, remove_background=True, **options)


def on_chequer(art, size, shift=0, greys=(255, 204)):
    y, x = np.indices(art.shape[:2])
    grey = np.array(greys, np.uint8)[((y + shift) // size + (x + shift) // size) % 2]
    return np.where(art[..., 3:], art, np.dstack([grey, grey, grey, np.full_like(grey, 255)]))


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


def test_every_key_counts():
    assert np.array_equal(still(draw("#rg brg"), key=[RED, GREEN, "corner"]), draw("___ b__"))


def test_each_key_that_no_pixel_has_gets_a_warning():
    warnings = load(draw("#r rr"), key=["magenta", RED, "lime"]).warnings
    assert warnings == tuple(f"no pixel has the key colour #{c}" for c in ("ff00ff", "00ff00"))


def test_a_key_is_clear_in_the_palette_and_keeps_its_place_and_colour():
    image = Image.fromarray(np.array([[2, 0, 1]], np.uint8))
    image.putpalette([*RED, 0, 0, 0, *GREEN])
    palette = load(image, key=[RED, "corner"]).palette
    assert palette.tolist() == [[*RED, 0], [0, 0, 0, 255], [*GREEN, 0]]


def test_white_eyes_stay_although_they_touch_the_backdrop_diagonally():
    picture = load(draw(FACE.replace("_", ".")), remove_background=True)
    assert np.array_equal(picture.frames[0], draw(FACE))
    assert (picture.notes, picture.warnings) == (("removed a backdrop of #ffffff",), ())


def test_a_shade_of_the_backdrop_is_art():
    picture = draw("..... .,,,. .....")
    picture[1, 1, :3] = 252
    assert removed(picture)[..., 3].tolist() == draw("_____ _###_ _____")[..., 3].tolist()


def test_the_flood_follows_a_winding_way():
    maze = "_______ _#####_ _#___#_ _#_#_#_ _###_#_ _______"
    assert np.array_equal(removed(draw(maze.replace("_", "."))), draw(maze))


def test_an_outline_that_holds_most_of_the_edge_is_neither_backdrop_nor_chequer():
    box = "_####_ #rrrr# #r..r# #rrrr# _####_"
    assert np.array_equal(removed(draw(box.replace("_", "."))), draw(box))


def test_a_bust_may_cover_two_corners():
    bust = "_____ __r__ _rrr_ rrrrr"
    assert np.array_equal(removed(draw(bust.replace("_", "g"))), draw(bust))


def test_a_picture_with_a_clear_edge_is_left_alone():
    picture = load(draw(FACE), remove_background=True)
    assert np.array_equal(picture.frames[0], draw(FACE))
    assert (picture.notes, picture.warnings) == ((), ())


def test_a_picture_with_no_backdrop_is_left_alone_with_a_warning():
    busy = draw("rgb# b#rg g.;b .b#g")
    picture = load(busy, remove_background=True)
    assert np.array_equal(picture.frames[0], busy)
    assert picture.warnings[0].startswith("no backdrop was removed")


def test_each_frame_is_flooded_alone():
    shut, ajar = "__#__ _#.#_ __#__", "__#__ _#___ __#__"
    data = animated([draw(text.replace("_", ".")) for text in (shut, ajar)], "PNG")
    assert np.array_equal(load(data, remove_background=True).frames, [draw(shut), draw(ajar)])


def test_a_sheet_is_flooded_from_each_cell_s_edge_and_keeps_its_solid_tiles():
    sheet = """
        _#__#_ggg
        #.##.#ggg
        _#__#_ggg
        _#__#____
        #.##.#_r_
        _#__#____
    """
    picture = draw(sheet.replace("_", "."))
    assert np.array_equal(removed(picture, cells="3x3"), draw(sheet))
    assert removed(picture)[2, 2, 3] == 255


def test_the_rules_of_a_sheet_go_with_its_cells_backdrop():
    sheet = draw("bbbbbbbbb b...b...b b.r.b.g.b b...b...b bbbbbbbbb")
    picture = load(sheet, remove_background=True, cells="3x3", spacing=1, margin=1)
    assert np.array_equal(
        picture.frames[0], draw("_________ " * 2 + "__r___g__" + " _________" * 2)
    )
    assert picture.notes == ("removed a backdrop of #283cdc and #ffffff",)


@pytest.mark.parametrize(("size", "shift"), [(1, 0), (2, 1), (4, 0), (8, 3)])
@pytest.mark.parametrize("greys", [(255, 204), (128, 192), (255, 60)])
def test_a_painted_chequer_goes(size, shift, greys):
    art = np.pad(sprite(1)[:28, :28], ((2, 2), (2, 2), (0, 0)))
    picture = load(on_chequer(art, size, shift, greys), remove_background=True)
    assert np.array_equal(picture.frames[0], art)
    assert picture.notes[0].startswith("removed a painted chequer")


def test_a_faint_chequer_may_show_only_two_squares_each_way():
    art = np.pad(sprite(1)[:28, :28], ((2, 2), (2, 2), (0, 0)))
    assert np.array_equal(removed(on_chequer(art, 16)), art)


def test_white_art_with_no_outline_loses_only_its_rim_to_a_chequer():
    art = np.zeros((24, 24, 4), np.uint8)
    art[7:17, 7:17] = 255
    kept = removed(on_chequer(art, 2))[..., 3] > 0
    assert kept[8:16, 8:16].all()
    assert not kept[art[..., 3] == 0].any()


def test_art_in_two_pale_colours_is_no_chequer():
    cross = "__;;;;;;;__ __;rrrrr;__ ;;rrrrrrr;; __;rrrrr;__ __;;;;;;;__"
    assert np.array_equal(removed(draw(cross.replace("_", "."))), draw(cross))


def test_a_screenshot_s_chequer_does_not_hide_the_art_s_grid():
    art = np.pad(sprite(2), ((2, 2), (2, 2), (0, 0)))
    assert np.array_equal(removed(on_chequer(enlarged(art, 6), 10)), art)


@pytest.mark.parametrize("size", [10, 16, 1000])
def test_a_jpeg_s_noisy_backdrop_goes(size):
    art = enlarged(np.pad(sprite(2), ((3, 3), (3, 3), (0, 0))), 6)
    kept = removed(saved(on_chequer(art, size), "JPEG", "RGB", quality=90), grid=1)[..., 3] > 0
    assert kept[art[..., 3] > 0].all()
    assert kept[art[..., 3] == 0].mean() < 0.02


def test_a_pale_chequer_that_was_resized_smoothly_goes():
    art = enlarged(np.pad(sprite(2), ((3, 3), (3, 3), (0, 0))), 4)
    smooth = Image.Resampling.BILINEAR
    kept = removed(enlarged(on_chequer(art, 16, greys=(255, 238)), 1.37, smooth), grid=1)[..., 3]
    assert (kept[enlarged(art, 1.37, smooth)[..., 3] == 0] > 0).mean() < 0.01


@needs_data
@pytest.mark.parametrize("name", ["dungeon", "holiday"])
def test_real_sheets_lose_their_backdrop_and_none_of_their_art(name):
    folder = DATA / "real/colourkey"
    kept = removed(folder / f"{name}_magenta.png", cells="16x16", spacing=1)[..., 3] > 0
    art = still(folder / f"{name}_alpha_twin.png")[..., 3] > 0
    assert kept[art].all()
    assert kept[~art].mean() < 0.05
