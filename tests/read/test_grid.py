"""Enlarged copies give their art back; nothing else is touched."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from depixel.errors import InputError
from depixel.options import Options
from depixel.read.colours import count_colours
from depixel.read.grid import recover
from depixel.read.grid.blemishes import without_scanlines
from depixel.scene import Page
from support.image_files import animated, enlarged, load, saved, sprite, still
from support.sprites import DATA, draw, needs_data, random_picture

INVADER = draw("""
    ..#.....#..
    ...#...#...
    ..#######..
    .##.###.##.
    ###########
    #.#######.#
    #.#.....#.#
    ...##.##...
""")


def error(found, art):
    assert found.shape == art.shape
    return np.abs(found.astype(int) - art).mean()


@pytest.mark.parametrize("factor", [1.5, 1.8, 2, 2.1, 2.5, 3, 3.5, 4.27, 7, 12.8])
def test_a_sharp_enlargement_gives_exactly_its_art(factor):
    for art in map(sprite, range(8)):
        large = enlarged(art, factor)
        picture = load(large)
        assert np.array_equal(picture.frames, [art])
        assert picture.page == Page((0, 0, *art.shape[1::-1]), large.shape[1::-1])
        assert picture.page.pitch == pytest.approx((factor, factor), abs=0.03)


@pytest.mark.parametrize("factor", [1.7, 2.5, 5.4])
def test_so_does_one_by_a_resizer_that_rounds_down(factor):
    for art in map(sprite, range(4)):
        rows, columns = (np.arange(int(n * factor)) * n // int(n * factor) for n in art.shape[:2])
        assert np.array_equal(still(art[rows][:, columns]), art)


def test_a_doubled_invader_is_evidence_enough_and_is_announced():
    picture = load(enlarged(INVADER, 2))
    assert np.array_equal(picture.frames, [INVADER])
    assert picture.notes == (
        "enlarged 2×: tracing the art's own 11×8 pixels; --grid 1 takes the file as it is",
    )


def test_enlarged_noise_is_found_although_it_has_no_outlines():
    art = np.random.default_rng(0).integers(1, 256, (16, 16, 4), np.uint8)
    assert np.array_equal(still(enlarged(art, 3)), art)


@pytest.mark.parametrize("grid", ["auto", 4])
def test_a_grid_that_starts_off_the_corner_gives_a_fractional_view(grid):
    picture = load(enlarged(INVADER, 4)[3:, 1:-2], grid=grid)
    assert np.array_equal(picture.frames, [INVADER])
    assert picture.page == Page((0.25, 0.75, 10.25, 7.25), (41, 29))


@pytest.mark.parametrize("seed", range(6))
def test_a_cropped_fractional_enlargement_is_found(seed):
    art = sprite(seed)
    rows, columns = (np.arange(0.4, n - 0.2, 1 / 4.3).astype(int) for n in art.shape[:2])
    picture = load(art[rows][:, columns])
    assert np.array_equal(picture.frames, [art])
    assert picture.page.view[:2] == pytest.approx((0.3, 0.3), abs=0.1)


@pytest.mark.parametrize("how", ["BILINEAR", "BICUBIC", "LANCZOS"])
@pytest.mark.parametrize("factor", [2, 3, 4.5])
def test_a_smoothed_enlargement_is_undone(how, factor):
    for art in (sprite(0), sprite(1, clear=False)):
        assert error(still(enlarged(art, factor, Image.Resampling[how])), art) < 1.5


@pytest.mark.parametrize("factor", [4, 5.5, 8])
def test_a_jpeg_of_an_enlargement_gives_the_art_nearly(factor):
    for art in (sprite(seed, clear=False) for seed in range(3)):
        picture = load(saved(enlarged(art, factor), "JPEG", "RGB", quality=80))
        assert error(picture.frames[0], art) < 3
        assert "estimated colours" in picture.notes[0]
        assert picture.warnings == ()


def test_the_key_allows_for_a_jpeg_s_noise():
    art = sprite(0)
    backed = np.where(art[..., 3:], art, np.array([255, 0, 255, 255], np.uint8))
    pixels = still(saved(enlarged(backed, 8), "JPEG", "RGB", quality=90), key="#ff00ff")
    assert np.array_equal(pixels[..., 3], art[..., 3])


def test_a_small_caption_does_not_hide_the_grid():
    art = np.tile(sprite(0, clear=False), (4, 4, 1))
    image = Image.fromarray(enlarged(art, 3))
    ImageDraw.Draw(image).text((2, 2), "by me", "black")
    picture = load(image)
    assert np.array_equal(picture.frames[0][6:], art[6:])
    assert "without finer detail" in picture.notes[0]


def test_a_native_sprite_on_a_coarse_chequer_is_left_alone():
    pixels, art = enlarged(np.tile(draw(".; ;."), (10, 10, 1)), 8).copy(), sprite(0)
    pixels[50 : 50 + art.shape[0], 50 : 50 + art.shape[1]][art[..., 3] > 0] = art[art[..., 3] > 0]
    assert np.array_equal(still(pixels), pixels)


def test_a_suspected_grid_changes_nothing_and_suggests_the_flag():
    chequer = enlarged(np.tile(draw("#. .#"), (4, 4, 1)), 5)
    picture = load(chequer)
    assert np.array_equal(picture.frames, [chequer])
    assert (picture.page.pitch[0], picture.notes) == (
        1,
        ("this may be enlarged 5×; if so, pass --grid 5",),
    )


def test_one_native_frame_keeps_the_grid_off_all_frames():
    large = enlarged(INVADER, 2)
    assert load(animated([large, large[::-1]], "PNG")).page.pitch[0] == 2
    assert load(animated([large, np.roll(large, 1, axis=(0, 1))], "PNG")).page.pitch[0] == 1


def test_a_blank_frame_takes_the_grid_of_the_others():
    large = enlarged(INVADER, 3)
    frames = load(animated([np.zeros_like(large), large], "PNG")).frames
    assert np.array_equal(frames, [np.zeros_like(INVADER), INVADER])


@pytest.mark.parametrize(
    ("text", "factor"), [("r", 6), ("rg", 4), ("rg gr", 2.5), ("..r.. .rgr.", 3), ("rgb gbr", 1.34)]
)
def test_a_stated_grid_needs_no_evidence(text, factor):
    picture = load(enlarged(draw(text), factor), grid=factor)
    assert np.array_equal(picture.frames, [draw(text)])
    assert picture.notes == ()


def test_a_stated_grid_may_be_finer_than_the_art_s():
    assert np.array_equal(still(enlarged(INVADER, 6), grid=3), enlarged(INVADER, 2))


def test_grid_one_takes_the_file_as_it_is():
    large = enlarged(INVADER, 4)
    assert np.array_equal(still(large, grid=1), large)


def test_a_grid_larger_than_the_picture_is_refused():
    with pytest.raises(InputError, match=r"--grid 12 .* 11×8"):
        load(INVADER, grid=12)


@pytest.mark.parametrize("seed", range(20))
def test_any_stated_grid_covers_any_picture(seed):
    pixels = random_picture(seed, largest=20)
    grid = np.random.default_rng(seed).uniform(1, max(pixels.shape[:2]))
    picture = load(pixels, grid=grid)
    (x, y, width, height), (rows, columns) = picture.page.view, picture.frames[0].shape[:2]
    assert 0 <= x < 1 and columns - 1 < x + width <= columns + 1e-9
    assert 0 <= y < 1 and rows - 1 < y + height <= rows + 1e-9


@pytest.mark.parametrize(
    "text",
    [
        ".",
        "... .#. ...",
        "..... .###. .#r#. .###. .....",
        "..... ..#.. .###. ..#.. .....",
        "....... .#...#. ....... .#.#.#. ....... .#...#. .......",
        "#.#.#.#.#.#.",
    ],
)
@pytest.mark.parametrize("side", [2, 4, 8])
def test_flat_pictures_boxes_crosses_and_stripes_are_left_alone(text, side):
    assert load(enlarged(draw(text), side)).page.pitch[0] == 1


def native_shape(seed):
    rng = np.random.default_rng(seed)
    image = Image.new("L", (40, 40))
    pen, box = ImageDraw.Draw(image), [*rng.integers(1, 16, 2), *rng.integers(22, 39, 2)]
    if seed % 3 == 0:
        pen.rounded_rectangle(box, int(rng.integers(0, 7)), 255)
    elif seed % 3 == 1:
        pen.ellipse(box, 255)
    else:
        pen.polygon(rng.integers(2, 38, 8).tolist(), 255)
    return image


def test_generated_native_art_is_left_alone():
    pictures = [*map(native_shape, range(300)), *map(sprite, range(50))]
    pictures += [random_picture(seed, largest=40) for seed in range(200)]
    assert {(picture.page.pitch[0], picture.notes) for picture in map(load, pictures)} == {(1, ())}


def test_native_art_that_was_compressed_or_blurred_is_left_alone():
    arts = [Image.fromarray(sprite(seed, clear=False)) for seed in range(6)]
    sources = [saved(art, "JPEG", "RGB", quality=quality) for art in arts for quality in (20, 80)]
    sources += [art.filter(ImageFilter.GaussianBlur(1.5)) for art in arts]
    assert {load(source).page.pitch[0] for source in sources} == {1}


@needs_data
def test_no_native_sample_file_is_taken_for_an_enlargement():
    folders = ("sprites", "tiles", "sheets", "scenes", "animated", "colourkey")
    paths = [*DATA.glob("paper/*"), *DATA.glob("real/derived/scene_*")]
    paths += [path for folder in folders for path in DATA.glob(f"real/{folder}/*")]
    assert {(picture.page.pitch[0], picture.notes) for picture in map(load, paths)} == {(1, ())}


@needs_data
@pytest.mark.parametrize(
    ("name", "pitch", "said"),
    [
        ("derived/orc_6x_q75.jpg", 6, "32×32 pixels, with estimated colours"),
        ("enlarged/urban_2x_offset_logo.png", 2, "459×258 pixels, without finer detail"),
        ("enlarged/portraits_3x_mixed.png", 1, "pass --grid 3"),
        ("enlarged/roguelike_resampled.png", 1, "pass --grid 3.03"),
    ],
)
def test_real_inexact_enlargements_are_found_or_suspected(name, pitch, said):
    picture = load(DATA / "real" / name)
    assert picture.page.pitch[0] == pitch
    assert said in picture.notes[0]


def stretched(art, across, down, drift=0.0, seed=0):
    """Each row and column is up to `drift` of its size larger or smaller."""
    rng = np.random.default_rng(seed)
    for axis, size in enumerate((down, across)):
        ends = np.rint((size * (1 + rng.uniform(-drift, drift, art.shape[axis]))).cumsum())
        art = art.repeat(np.diff(ends, prepend=0).astype(int), axis)
    return art


def imitated(art, size, seed):
    """As by an image model: an uneven grid, wandering colours, soft edges and grain."""
    rng = np.random.default_rng(seed)

    def noisy(pixels):
        return (pixels[..., :3] + rng.normal(0, 2, (*pixels.shape[:2], 3))).clip(0, 255)

    large = Image.fromarray(stretched(noisy(art), size, size, 0.1, seed).astype(np.uint8))
    return noisy(np.asarray(large.filter(ImageFilter.GaussianBlur(1)))).astype(np.uint8)


@pytest.mark.parametrize(("across", "down"), [(2, 1), (1, 2), (6, 3), (5, 6), (32 / 7, 4)])
def test_oblong_pixels_are_found_or_stated_and_keep_the_file_s_proportions(across, down):
    art = sprite(3)
    large = stretched(art, across, down)
    for picture in (load(large), load(large, grid=(across, down))):
        assert np.array_equal(picture.frames, [art])
        assert picture.page == Page((0, 0, *art.shape[1::-1]), large.shape[1::-1])


def test_a_few_cuts_on_every_second_line_do_not_make_pixels_oblong():
    art = INVADER[:, :8].repeat(2, axis=1)
    assert np.array_equal(still(enlarged(art, 4)), art)


def test_an_isometric_tile_is_not_taken_for_wide_pixels():
    y, x = np.mgrid[-15.5:16, -15.5:16]
    tile = draw("_g")[0][(abs(x) + abs(y) <= 16).astype(int)].repeat(2, axis=1)
    assert load(tile).notes == ()


@pytest.mark.parametrize("seed", range(4))
def test_an_uneven_grid_gives_the_art_on_a_regular_one(seed):
    art = sprite(seed)
    large = stretched(art, 8, 8, 0.12, seed)
    for picture in (load(large), load(large, grid=8)):
        assert np.array_equal(picture.frames, [art])
        assert picture.page == Page((0, 0, *art.shape[1::-1]), large.shape[1::-1])


@pytest.mark.parametrize("seed", range(4))
def test_an_imitation_gives_the_art_in_as_many_colours(seed):
    art = sprite(seed, clear=False)
    found = still(imitated(art, 11, seed))
    assert error(found, art) < 1.5
    assert count_colours(found) == count_colours(art)


def test_a_jpeg_s_colour_fringes_are_merged():
    art = sprite(1, clear=False)
    found = still(saved(enlarged(art, 5), "JPEG", "RGB", quality=80))
    assert count_colours(found) <= count_colours(art) + 2


def test_boxy_art_is_found_in_a_jpeg_if_its_rows_differ():
    art = np.tile(draw("."), (18, 18, 1))
    for k in range(8):
        art[1 + 2 * k, 1 : 3 + 5 * k % 14] = draw("#")
    assert error(still(saved(enlarged(art, 8), "JPEG", "RGB", quality=90)), art) < 1


@pytest.mark.parametrize("gains", [(1, 0.5), (1, 0), (1, 1, 0.6), (0.7, 1, 0.7), (1, 1, 0.5, 0.5)])
def test_scanlines_are_seen_through(gains):
    art = sprite(0, clear=False)
    large = enlarged(art, len(gains)).copy()
    large[..., :3] = large[..., :3] * np.tile(gains, len(art))[:, None, None]
    assert np.array_equal(still(large), art)


@pytest.mark.parametrize(("size", "thickness"), [(5, 1), (8, 1), (16, 2)])
def test_a_chart_s_rules_are_seen_through(size, thickness):
    art = sprite(0, clear=False)
    chart = np.pad(enlarged(art, size), [(0, thickness), (0, thickness), (0, 0)], "edge")
    for at in range(thickness):
        chart[at::size, :, :3] = chart[:, at::size, :3] = 90
    picture = load(chart)
    assert np.array_equal(picture.frames, [art])
    assert picture.page.view == (0, 0, *art.shape[1::-1])


@pytest.mark.parametrize("factor", [1, 4])
def test_alpha_that_is_only_noise_is_cleaned(factor):
    art = sprite(0)
    noisy = enlarged(art, factor).copy()
    noisy[..., 3] ^= np.random.default_rng(0).integers(0, 5, noisy.shape[:2], np.uint8)
    picture = load(noisy)
    assert np.array_equal(picture.frames, [art])
    assert "--grid 1" in picture.notes[0]
    assert np.array_equal(still(noisy, grid=1)[..., 3], noisy[..., 3])


def test_a_soft_glow_keeps_its_faint_alpha():
    glow = np.full((40, 40, 4), 255, np.uint8)
    glow[..., 3] = 255 * np.exp(-np.square(np.mgrid[-3:3:40j, -3:3:40j]).sum(axis=0) / 2)
    assert np.array_equal(still(glow)[..., 3], glow[..., 3])


@pytest.mark.parametrize("seed", range(4))
def test_grainy_native_planks_are_neither_halved_nor_suspected(seed):
    planks = np.full((32, 38, 3), (140, 100, 55))
    planks[:, np.arange(38) % 6 < 2] = planks[:2] = planks[-2:] = 80, 55, 30
    planks += np.random.default_rng(seed).integers(-6, 7, (32, 38, 1))
    assert load(planks.astype(np.uint8)).notes == ()


def test_a_map_of_mostly_plain_tiles_keeps_its_detailed_ones():
    tiles = enlarged(sprite(0, clear=False), 16).copy()
    for k in range(12):
        tiles[16 * k :, 32 * (k % 5) :][:16, :16] = sprite(k, clear=False)[4:20, 4:20]
    assert np.array_equal(still(tiles), tiles)


def test_cells_are_counted_in_the_art_unless_they_suit_the_file_better():
    art = np.tile(sprite(0, clear=False)[:16, :16], (2, 2, 1))
    assert np.array_equal(still(enlarged(art, 3), cells=16), art)
    for factor, cells in ((16, 16), (3, 48), (3, 24)):
        large = enlarged(art, factor)
        assert np.array_equal(still(large, cells=cells), large)


def test_an_atlas_leaves_the_file_as_it_is_unless_the_grid_is_stated():
    large, atlas = enlarged(INVADER, 4)[None], Options(atlas="sheet.json")
    assert np.array_equal(recover(large, atlas).frames, large)
    assert np.array_equal(recover(large, replace(atlas, grid=4)).frames, [INVADER])


def test_a_stated_grid_does_not_drift_over_a_picture_that_has_none():
    blotches = np.random.default_rng(0).integers(0, 256, (23, 23, 3), np.uint8)
    picture = load(enlarged(blotches, 160 / 23, Image.Resampling.BICUBIC), grid=10)
    assert picture.page.pitch == pytest.approx((10, 10), rel=0.02)


@needs_data
@pytest.mark.parametrize(("name", "size", "colours"), [("bat", 27, 5), ("blob", 30, 7)])
def test_real_imitations_give_a_small_sprite_in_its_own_colours(name, size, colours):
    art = still(DATA / f"real/generated/{name}.png")
    assert (art.shape[1], count_colours(art)) == (size, colours)
    assert set(art[..., 3].flat) == {0, 255}


def test_a_chart_of_slanted_stripes_is_only_suspected():
    stripes = draw("rgb#")[0][np.add.outer(range(8), range(8)) % 4]
    assert "may be" in load(enlarged(stripes, 4)).notes[0]


def test_a_soft_painting_is_not_taken_for_a_smooth_enlargement():
    blotches = Image.fromarray(np.random.default_rng(0).integers(0, 256, (200, 200), np.uint8))
    painting = blotches.filter(ImageFilter.GaussianBlur(1)).point(lambda v: 5 * v - 510)
    assert load(painting).notes == ()


def test_a_stated_grid_is_obeyed_even_where_another_fits_better():
    assert load(enlarged(sprite(0), 6), grid=5).page.pitch == pytest.approx((5, 5), rel=0.02)


def test_native_tiles_with_gradients_are_left_alone():
    tiles = np.full((128, 128), 255, np.uint8)
    ramp = np.linspace(255, 0, 64)
    tiles[:32, 32:96], tiles[96:, 32:96], tiles[32:64, 32:64] = ramp, ramp[::-1], 136
    tiles[32:96, :32], tiles[32:96, 96:], tiles[:32, 96:] = ramp[:, None], ramp[::-1, None], 0
    assert load(tiles).notes == ()


def test_a_bright_frame_round_a_dark_box_is_no_scanline():
    box = np.tile(draw("#"), (1, 22, 40, 1))
    box[..., :3], box[:, 1, :, :3] = 5, 200
    assert np.array_equal(without_scanlines(box), box)


def placed(art, left, top, colour=(0, 0, 0, 0)):
    canvas = Image.new("RGBA", (320, 240), colour)
    canvas.alpha_composite(Image.fromarray(art), (left, top))
    return np.asarray(canvas)


@pytest.mark.parametrize("colour", [(0, 0, 0, 0), (0, 0, 0, 255), (90, 140, 200, 255)])
def test_native_art_is_left_alone_wherever_it_lies_on_a_canvas(colour):
    veiled = sprite(0) * (np.indices(sprite(0).shape).sum(axis=0)[..., :1] % 2).astype(np.uint8)
    bars = draw("......gg ....RRgg ....RRgg ..ggRRgg ..ggRRgg RRggRRgg").repeat(2, axis=0)
    for art in veiled, veiled[:, 12:15], np.hstack([bars, bars[::-1]]), INVADER:
        for left in range(135, 141):
            frames = placed(art, left, 89 + left % 3, colour)[None]
            assert without_scanlines(frames) is frames
            assert np.array_equal(recover(frames, Options()).frames, frames)


def test_rows_are_not_scanlines_if_a_single_column_tells_them_apart():
    large = enlarged(sprite(0, clear=False), 2)[:, :8].copy()
    large[1::2, :, :3] //= 2
    frames = placed(large, 139, 90)[None].copy()
    assert without_scanlines(frames) is not frames
    frames[0, 91:150:4, 201] = 255
    assert without_scanlines(frames) is frames


@pytest.mark.parametrize("thickness", [2, 3])
def test_a_native_lattice_keeps_its_bars_where_they_are(thickness):
    for inset, across, down in product((2, 3, 4), range(8, 12), (5, 6, 7)):
        y, x = np.indices((32, 32))
        rails = ((y - 2) % down < thickness) & (y > 1) & (x > 0) & (x < 31)
        lattice = draw("#r")[0][(rails | ((x - inset) % across < thickness)).astype(int)]
        assert np.array_equal(still(lattice), lattice)


@pytest.mark.parametrize("seed", range(3))
def test_a_sheet_of_soft_tiles_is_left_alone(seed):
    corners = np.random.default_rng(seed).choice([0, 128, 255], (9, 9, 2, 2)).astype(np.uint8)
    fog = np.zeros((270, 270, 4), np.uint8)
    fog[..., 3] = np.block(
        [[enlarged(tile, 15, Image.Resampling.BICUBIC) for tile in row] for row in corners]
    )
    assert np.array_equal(still(fog), fog)


def captioned(art, factor, top):
    image = Image.fromarray(enlarged(art, factor))
    font = ImageFont.load_default(18)
    ImageDraw.Draw(image).text((8, round(top * image.height)), "day 12: a blob", "black", font)
    return np.asarray(image)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("top", [0.01, 0.88])
def test_a_caption_s_thin_strokes_leave_no_trace_in_coarse_art(seed, top):
    art = sprite(seed, clear=False)
    picture = load(captioned(art, 12, top))
    assert np.array_equal(picture.frames, [art])
    assert picture.notes[0].startswith("enlarged 12×")


def test_fine_detail_that_is_no_caption_is_kept_and_the_grid_suggested():
    art = np.tile(sprite(0, clear=False), (2, 2, 1))
    speck, figure = enlarged(art, 4).copy(), enlarged(art, 4).copy()
    speck[101:106, 101:106], figure[-20:-12, 50:61] = draw("r"), INVADER
    for pixels in captioned(art, 4, 0.5), speck, figure:
        picture = load(pixels)
        assert np.array_equal(picture.frames, [pixels])
        assert picture.notes == ("this may be enlarged 4×; if so, pass --grid 4",)


def test_a_thin_frame_round_stepped_art_shows_that_it_is_native():
    flag = np.pad(enlarged(INVADER, 3), [(1, 1), (1, 1), (0, 0)])
    assert np.array_equal(still(flag), flag)


def test_stripes_are_no_scanlines_if_fine_detail_lies_beside_them():
    flag = np.tile(draw(". ;"), (15, 44, 1))
    flag[4, 5] = draw("#")
    flag[:, 20:] = enlarged(sprite(0, clear=False), 2)[20:50, 10:34] * (flag[:, 20:] / 255)
    frames = flag[None]
    assert without_scanlines(frames) is frames
    flag[4, 5] = draw(".")
    assert without_scanlines(frames) is not frames
