import io

import numpy as np
import pytest
from PIL import Image, ImageSequence

from depixel.errors import OutputError
from depixel.raster.encode import encode
from support.sprites import draw

kinds = pytest.mark.parametrize("kind", ["png", "gif", "webp"])


def frames(*texts):
    return [Image.fromarray(draw(text).repeat(4, 0).repeat(4, 1)) for text in texts]


def visible(image):
    pixels = np.asarray(image.convert("RGBA"))
    return np.where(pixels[..., 3:] > 0, pixels, 0).tolist()


def played(data):
    """Each frame's visible pixels, and each frame's duration."""
    file = Image.open(io.BytesIO(data))
    shown = [(visible(frame), frame.info.get("duration")) for frame in ImageSequence.Iterator(file)]
    return [pixels for pixels, _ in shown], [duration for _, duration in shown]


@kinds
def test_a_still_keeps_its_colours_and_transparency(kind):
    still = frames("_r# .,b")
    data = encode(still, kind)
    assert Image.open(io.BytesIO(data)).format == kind.upper()
    assert played(data)[0] == [visible(still[0])]


@kinds
@pytest.mark.parametrize(
    "texts",
    [
        ("r__", "_#_", "__b"),
        ("rgb", "r_b", "___"),
        ("___", "_#_", "###"),
        ("#__", "___", "#__"),
        ("rrr", "rgr", "rrb"),
    ],
)
def test_an_animation_keeps_its_timing_and_leaves_no_trail(kind, texts):
    moving = frames(*texts)
    data = encode(moving, kind, [100, 250, 40])
    assert played(data) == ([visible(frame) for frame in moving], [100, 250, 40])
    assert encode(moving, kind, [100, 250, 40]) == data


@pytest.mark.parametrize("kind", ["png", "webp"])
def test_partial_alpha_does_not_build_up(kind):
    moving = frames("tt_", "_tt", "trt")
    assert played(encode(moving, kind, [50] * 3))[0] == [visible(frame) for frame in moving]


@kinds
def test_a_repeated_frame_keeps_its_time(kind):
    assert played(encode(frames("r_", "r_", "_r"), kind, [100, 50, 70]))[1] == [150, 70]


@pytest.mark.parametrize(
    ("kind", "stored"), [("png", [0, 1, 3]), ("webp", [0, 1, 3]), ("gif", [0, None, 2])]
)
def test_plays_are_counted_as_each_format_counts_them(kind, stored):
    files = [encode(frames("r", "g"), kind, [50, 50], loops) for loops in (0, 1, 3)]
    assert [Image.open(io.BytesIO(data)).info.get("loop") for data in files] == stored


def test_gif_rounds_time_without_drifting_or_stalling():
    assert played(encode(frames(*"rgb"), "gif", [33, 34, 33]))[1] == [30, 40, 30]
    assert played(encode(frames(*"rg"), "gif", [5, 10]))[1] == [20, 20]


def test_gif_keeps_flat_colours_exact_among_many_blends():
    pixels = np.full((2, 40, 40, 4), 255, np.uint8)
    pixels[:, :20, :, :3] = np.random.default_rng(0).integers(0, 256, (2, 20, 40, 3))
    pixels[:, 20:] = 13, 77, 201, 255
    shown = np.array(played(encode([*map(Image.fromarray, pixels)], "gif", [50, 50]))[0])
    assert np.array_equal(shown[:, 20:], pixels[:, 20:])
    assert abs(shown - pixels)[:, :20].mean() < 16


def test_a_picture_too_wide_for_webp_is_refused_with_the_way_out():
    with pytest.raises(OutputError, match=r"16383.*PNG"):
        encode([Image.new("RGBA", (16384, 1))], "webp")
