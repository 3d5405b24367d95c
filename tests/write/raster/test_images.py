import base64
import io
import weakref

import numpy as np
import pytest
from PIL import Image, ImageSequence

from depixel.errors import InputError, LimitError, OutputError
from depixel.write.raster.encode import encode
from depixel.write.raster.files import raster_file
from support.renderers import chromium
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


def test_gif_rounds_time_without_drifting():
    assert played(encode(frames(*"rgb"), "gif", [33, 34, 33]))[1] == [30, 40, 30]


def greys(count):
    return [np.full((2, 2, 4), (level, level, level, 255), np.uint8) for level in range(count)]


@pytest.mark.parametrize(
    ("kind", "durations", "fewest"),
    [
        ("gif", [17, 16, 17] * 20, 50),
        ("gif", [20] * 50, 50),
        ("png", [17, 16, 17] * 20, 60),
        ("png", [10] * 110, 90),
        ("webp", [10] * 110, 90),
        ("webp", [1] * 220, 20),
    ],
)
def test_a_fast_animation_keeps_its_speed_and_says_what_that_cost(kind, durations, fewest):
    notes = []
    pictures, times = played(encode(greys(len(durations)), kind, durations, note=notes.append))
    assert (len(times) >= fewest, sum(times), min(times) > 10) == (True, sum(durations), True)
    dropped = len(durations) - len(times)
    assert [f"{dropped} of the {len(durations)} frames" in n for n in notes] == [True][:dropped]
    due = np.cumsum([0, *durations])[[picture[0][0][0] for picture in pictures]]
    assert abs(np.cumsum([0, *times[:-1]]) - due).max() <= 20


@kinds
def test_no_long_frame_is_dropped_nor_the_first_or_the_last(kind):
    pictures, times = played(encode(greys(7), kind, [2, 2, 500, 2, 500, 2, 2]))
    assert [picture[0][0][0] for picture in pictures] == [0, 2, 4, 6]
    assert sum(times) == 1010


def test_an_animation_too_short_for_two_frames_still_moves():
    notes = []
    assert played(encode(frames(*"rg"), "gif", [5, 10], note=notes.append))[1] == [20, 20]
    assert notes == ["a GIF frame lasts at least 20 ms, so the animation takes 40 ms, not 15"]


def test_gif_keeps_flat_colours_exact_among_many_blends():
    pixels = np.full((2, 40, 40, 4), 255, np.uint8)
    pixels[:, :20, :, :3] = np.random.default_rng(0).integers(0, 256, (2, 20, 40, 3))
    pixels[:, 20:] = 13, 77, 201, 255
    shown = np.array(played(encode([*map(Image.fromarray, pixels)], "gif", [50, 50]))[0])
    assert np.array_equal(shown[:, 20:], pixels[:, 20:])
    assert abs(shown - pixels)[:, :20].mean() < 16


@pytest.mark.parametrize(
    ("kind", "width", "said"), [("webp", 16384, "16383.*PNG"), ("png", 2_000_001, "2000000.*SVG")]
)
def test_a_picture_too_wide_for_its_format_is_refused_before_it_is_drawn(kind, width, said):
    with pytest.raises(OutputError, match=said):
        raster_file(["not even an SVG"], (width, 1), kind)


def test_a_webp_that_would_take_gigabytes_needs_the_limits_lifted():
    with pytest.raises(LimitError, match="--no-limits"):
        raster_file(["not even an SVG"], (8193, 8192), "webp")
    with pytest.raises(InputError, match="not valid XML"):
        raster_file(["not even an SVG"], (8193, 8192), "webp", no_limits=True)


DECODE = """(async () => {
  const data = Uint8Array.from(atob("%s"), mark => mark.charCodeAt(0));
  const decoder = new ImageDecoder({data, type: "image/%s"}), frames = [];
  await decoder.tracks.ready;
  await decoder.completed;
  for (let frameIndex = 0; frameIndex < decoder.tracks.selectedTrack.frameCount; frameIndex++) {
    const {image} = await decoder.decode({frameIndex});
    const size = [image.displayWidth, image.displayHeight];
    const context = new OffscreenCanvas(...size).getContext("2d");
    context.drawImage(image, 0, 0);
    frames.push([[...context.getImageData(0, 0, ...size).data], image.duration / 1000]);
  }
  return frames;
})()"""


@kinds
@pytest.mark.parametrize(
    "texts",
    [
        ("r__ ___", "___ ___", "_#_ __g", "___ __b"),
        ("___ ___", "rgb rgb", "___ ___", "___ _#_"),
        ("rgb rgb", "rgb r_b", "rgb rg#", "___ ___"),
    ],
)
def test_chromium_plays_every_frame_even_an_empty_one(kind, texts):
    moving = [draw(text).repeat(3, 0).repeat(3, 1) for text in texts]
    data = base64.b64encode(encode(moving, kind, [100, 250, 40, 70])).decode()
    chromium().show("", (10, 10))
    shown, durations = zip(*chromium().evaluate(DECODE % (data, kind)), strict=True)
    assert list(shown) == [frame.ravel().tolist() for frame in moving]
    assert durations == (100, 250, 40, 70)


@kinds
def test_a_long_animation_is_not_held_in_memory(kind):
    made, alive = [], []

    def moving():
        for number in range(12):
            frame = np.full((8, 8, 4), 255 - number, np.uint8)
            made.append(weakref.ref(frame))
            alive.append(sum(reference() is not None for reference in made))
            yield frame

    assert len(played(encode(moving(), kind, [50] * 12))[0]) == 12
    assert max(alive) <= 3


@pytest.mark.parametrize(("kind", "count"), [("png", 1), ("png", 2), ("webp", 1)])
def test_the_colour_of_clear_pixels_is_stored(kind, count):
    moving = [draw("r_ _r"), draw("gg gg")][:count]
    moving[0][0, 1] = 9, 8, 7, 0
    assert Image.open(io.BytesIO(encode(moving, kind, [50] * count))).getpixel((1, 0)) == (
        9,
        8,
        7,
        0,
    )


@kinds
def test_a_pause_that_is_longer_than_the_format_counts_is_shortened(kind):
    assert 600_000 < played(encode(frames("r", "g"), kind, [10**9, 50]))[1][0] < 10**9
