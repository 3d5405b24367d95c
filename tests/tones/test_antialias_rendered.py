"""A renderer's anti-aliasing, on shapes whose coverage is known."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import depixel
from benchmarks.quality.drawings import drawing, rendered
from benchmarks.quality.tones import image_of
from depixel.arrays import components
from depixel.bitmap import Bitmap
from depixel.options import Options
from depixel.tones.antialias import undo_antialiasing
from support.sprites import DATA, PALETTE, needs_data, random_picture
from support.tracing import symmetries

INPUT = Path(__file__).parents[2] / "input"
SIDE, FINE = 24, 16
Y, X = (np.indices((SIDE * FINE,) * 2) + 0.5) / FINE
CENTRE = 11.8 + 12.3j
RADIUS = np.abs(X + 1j * Y - CENTRE)


def render(*layers, page="_"):
    """Each layer is a mask of the fine grid, and a mark or a colour."""
    fine = np.full((*X.shape, 4), PALETTE[page], float)
    for mask, colour in layers:
        fine[mask] = PALETTE.get(colour, colour)
    fine[..., :3] *= fine[..., 3:] / 255
    pixels = np.array(image_of(fine.reshape(SIDE, FINE, SIDE, FINE, 4).mean(axis=(1, 3))))
    return pixels * (pixels[..., 3:] > 0)


def undone(*frames, border="clear", **options):
    return undo_antialiasing([Bitmap(pixels, border) for pixels in frames], Options(**options))


def crisp(pixels, **options):
    return undone(pixels, **options)[0][0]


def colours(pixels):
    return set(map(tuple, pixels.reshape(-1, 4).tolist()))


def marks(text):
    return {PALETTE[mark] for mark in text}


def crossings(bitmap):
    y, x, axis = np.nonzero(bitmap.weights)
    return x + 0.5 + 1j * (y + 0.5) + (0.5 + bitmap.offsets[y, x, axis]) * 1j**axis


def pieces(mask):
    y, x = np.nonzero(mask)
    near = np.maximum(np.abs(y - y[:, None]), np.abs(x - x[:, None])) <= 1
    return components(len(y), *np.nonzero(near)).max() + 1


def opened(path):
    pixels = np.array(Image.open(path).convert("RGBA"))
    return pixels * (pixels[..., 3:] > 0)


DISC = render((RADIUS < 9, "r"))


@pytest.mark.parametrize(("page", "ink"), ["_r", ".r", "_t", ".;"])
def test_a_disc_has_one_edge_at_its_true_radius(page, ink):
    bitmap = crisp(render((RADIUS < 9, ink), page=page), border="extend")
    assert colours(bitmap.pixels) == marks(page + ink)
    errors = np.abs(np.abs(crossings(bitmap) - CENTRE) - 9)
    assert len(errors) == 72
    assert errors.mean() < 0.04


def test_auto_says_how_to_keep_it_and_undo_says_nothing():
    (bitmap,), (note,) = undone(DISC)
    assert "--antialias keep" in note
    assert bitmap.source is DISC
    assert undone(DISC, antialias="undo")[1] == []


def test_keep_changes_nothing():
    (bitmap,), notes = undone(DISC, antialias="keep")
    assert (bitmap.pixels is DISC, bitmap.weights, notes) == (True, None, [])


def test_the_drawn_disc_is_nearer_the_truth_than_a_hard_one_would_be():
    def error(pixels):
        drawn = depixel.rasterize(depixel.to_svg(depixel.vectorize(pixels)), X.shape)
        return np.abs(np.asarray(drawn)[..., 3] / 255 - (RADIUS < 3.3)).sum()

    soft = render((RADIUS < 3.3, "r"))
    hard = np.where(soft[..., 3:] > 127, PALETTE["r"], 0).astype(np.uint8)
    assert error(soft) < 0.7 * error(hard)


@pytest.mark.parametrize("width", [0.7, 1.0, 1.3])
def test_an_outline_that_shares_pixels_with_both_sides_is_whole_and_of_one_colour(width):
    bitmap = crisp(render((RADIUS < 10, "#"), (10 - width > RADIUS, "r")))
    outline = colours(bitmap.pixels) - marks("_r")
    assert len(outline) == 1
    assert np.abs(np.subtract(*outline, PALETTE["#"])).max() < 10
    red, clear = (bitmap.pixels == PALETTE["r"]).all(axis=2), bitmap.pixels[..., 3] == 0
    assert not (red[1:] & clear[:-1]).any()
    assert not (red[:, 1:] & clear[:, :-1]).any()


@pytest.mark.parametrize("slope", [0.1, 0.4, 0.9])
def test_a_line_thinner_than_a_pixel_stays_in_one_piece(slope):
    line = (np.abs(Y - 12 - slope * (X - 12)) < 0.35 * np.hypot(1, slope)) & (RADIUS < 10)
    bitmap = crisp(render((line | (RADIUS < 3), "#"), page="."), border="extend")
    assert colours(bitmap.pixels) == marks(".#")
    ink = bitmap.pixels[..., 0] == 0
    assert pieces(ink) == 1
    assert ink.any(axis=0).sum() >= 18 / np.hypot(1, slope)


def test_a_grey_line_is_not_lost_as_a_trace_of_black():
    grey = (128, 128, 128, 255)
    line = (np.abs(Y - 21.5) < 0.5) & (np.abs(X - 12) < 8)
    pixels = crisp(render((RADIUS < 6, "#"), (line, grey), page="."), border="extend").pixels
    assert colours(pixels[21, 5:19]) == {grey}


def test_a_wider_filter_is_undone_too():
    large = np.where((RADIUS < 9)[..., None], PALETTE["r"], PALETTE["."]).astype(np.uint8)
    small = Image.fromarray(large).resize((SIDE, SIDE), Image.Resampling.BILINEAR)
    assert colours(crisp(np.array(small), border="extend").pixels) == marks(".r")


def test_a_blurred_slope_is_straight():
    large = np.where((Y > 6.2 + X / 2)[..., None], PALETTE["r"], PALETTE["."]).astype(np.uint8)
    large[np.abs(X + 1j * Y - 19 - 5j) < 3.3] = PALETTE["r"]
    small = Image.fromarray(large).resize((SIDE, SIDE), Image.Resampling.BILINEAR)
    points = crossings(crisp(np.array(small), border="extend"))
    points = points[(points.real > 2) & (points.real < 9)]
    assert np.abs(points.imag - 6.2 - points.real / 2).max() < 0.06


def test_a_soft_shadow_beside_a_rendered_shape_stays_soft():
    pixels = render((np.abs(X + 1j * Y - (8.2 + 8.4j)) < 7, "r"))
    y, x = np.indices((8, 11))
    pixels[16:, 13:, 3] = np.maximum(200 - 45 * np.hypot(x - 5, y - 4), 0)
    result = crisp(pixels).pixels
    assert colours(result[:15]) == marks("_r")
    assert np.abs(result[17:, 14:, 3].astype(int) - pixels[17:, 14:, 3]).max() <= 20


def test_a_gradient_inside_a_rendered_shape_is_not_made_into_an_edge():
    pixels = DISC.copy()
    pixels[8:16, 7:17, :3] = (20 + 22 * np.arange(10))[:, None]
    result = crisp(pixels, antialias="undo")
    assert result.weights is not None
    assert (result.pixels[9:15, 8:16] == pixels[9:15, 8:16]).all()


def test_a_hard_edge_in_a_rendered_picture_is_left_to_the_fit():
    pixels = DISC.copy()
    pixels[10:14, 10:14] = PALETTE["b"]
    assert not crisp(pixels).weights[9:15, 9:15].any()


@pytest.mark.parametrize("antialias", ["auto", "undo"])
def test_a_hard_sprite_with_a_noisy_palette_is_not_taken_for_a_rendering(antialias):
    pixels = np.where(DISC[..., 3:] > 127, PALETTE["R"], 0).astype(np.uint8)
    noise = np.random.default_rng(1).integers(0, 60, (SIDE, SIDE, 1), np.uint8)
    pixels[..., :3] += noise * (pixels[..., 3:] > 0)
    assert (crisp(pixels, antialias=antialias).pixels == pixels).all(axis=2).mean() > 0.97


def test_auto_leaves_noise_alone():
    pixels = np.random.default_rng(1).integers(0, 256, (16, 16, 4), np.uint8)
    pixels[..., 3] = 255
    assert undone(pixels, border="extend")[1] == []


def test_a_wide_backdrop_does_not_make_a_glow_pass_for_a_rendering():
    y, x = np.mgrid[-30:30, -30:30]
    glow = np.exp(-((x - 0.3) ** 2 + (y - 0.2) ** 2) / 20)[..., None] ** [1, 2, 4, 0]
    assert undone((255 * glow).astype(np.uint8), border="extend")[1] == []


def test_frames_share_one_decision():
    dot = render((RADIUS < 1.2, "r"))
    assert undone(dot)[1] == []
    assert colours(undone(dot, DISC)[0][0].pixels) == marks("_r")


def test_a_tile_is_undone_across_its_seam():
    whole, rolled = (crisp(p, border="wrap") for p in (DISC, np.roll(DISC, 9, axis=1)))
    assert (np.roll(whole.pixels, 9, axis=1) == rolled.pixels).all()
    assert (np.roll(whole.offsets, 9, axis=1) == rolled.offsets).all()


def test_tiles_that_join_keep_their_rims():
    tile = DISC[:, 6:]
    bitmap = crisp(tile, border="join")
    assert (bitmap.pixels[:, 0] == tile[:, 0]).all()
    assert not bitmap.weights[:, 0].any()
    assert colours(bitmap.pixels[:, 1:]) == marks("_r")


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("border", ["clear", "extend"])
def test_the_result_mirrors_with_its_source(seed, border):
    pixels = np.array(image_of(rendered(drawing(np.random.default_rng(seed)))[0]))[7:, :-9]
    first = crisp(pixels, border=border)
    points = crossings(first)
    for (turned, back), (expected, _) in zip(
        symmetries(pixels), symmetries(first.pixels), strict=True
    ):
        bitmap = crisp(turned, border=border)
        assert (bitmap.pixels == expected).all()
        assert np.abs(back(crossings(bitmap))[:, None] - points).min(axis=1).max() < 1e-5


@pytest.mark.parametrize("border", ["clear", "extend", "wrap", "join"])
def test_any_small_picture_gives_sound_evidence(border):
    for seed in range(25):
        pixels = random_picture(seed)
        if seed % 2:
            pixels[..., 1] ^= np.random.default_rng(seed).integers(0, 99, pixels.shape[:2], "u1")
            pixels *= pixels[..., 3:] > 0
        bitmap = crisp(pixels, border=border, antialias="undo")
        assert bitmap.pixels.shape == pixels.shape
        assert not bitmap.pixels[bitmap.pixels[..., 3] == 0].any()
        assert bitmap.offsets is None or (np.abs(bitmap.offsets) <= 0.5).all()


def test_of_the_samples_auto_acts_on_the_toucan_alone():
    acted = [path.name for path in INPUT.glob("*.png") if undone(opened(path))[1]]
    assert acted == ["toucan_input.png"]


@needs_data
def test_of_published_sprites_auto_acts_on_the_rendered_one_alone():
    folders = "paper", "real/sprites", "real/tiles", "real/scenes", "real/sheets"
    paths = [path for folder in folders for path in (DATA / folder).glob("*.png")]
    acted = [path.stem for path in paths if undone(opened(path), border="extend")[1]]
    assert acted == ["isometric_ambulance"]


def box(left, top, right, bottom):
    return (left < X) & (right > X) & (top < Y) & (bottom > Y)


def test_an_icon_of_square_corners_and_one_diagonal_is_undone():
    squares = box(1, 1, 5, 5) | box(7, 1, 11, 5) | box(13, 1, 17, 5)
    icon = render((squares | box(2, 10, 12, 20) & (X + Y > 22), "#"))
    assert len(colours(icon)) == 3
    assert colours(crisp(icon).pixels) == marks("_#")


def test_a_box_with_a_drop_shadow_is_no_anti_aliased_icon():
    assert undone(render((box(5, 5, 15, 15), (0, 0, 0, 128)), (box(4, 4, 14, 14), "#")))[1] == []


def test_a_toolbar_icon_has_a_square_page_its_grey_bars_and_a_round_lens():
    pixels = opened(Path(__file__).parents[1] / "cases" / "toolbar_icon.png")
    bitmap = crisp(pixels)
    assert len(colours(bitmap.pixels)) == 5
    assert (bitmap.pixels[4, 3:8] == pixels[4, 3:8]).all()
    drawn = np.array(depixel.rasterize(depixel.to_svg(depixel.vectorize(pixels)), (256, 256)))
    page = drawn[:90, :170, 3] > 127
    assert page[16:, 16:160].all()
    assert page.sum() == page[16:, 16:160].size
