"""Enlarged copies give their art back; nothing else is touched."""

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter

from depixel.errors import InputError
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
