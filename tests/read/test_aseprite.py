"""Aseprite files: real ones, ones put together chunk by chunk, and damaged ones."""

import struct
import tracemalloc
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from depixel.errors import InputError, LimitError
from depixel.read import limits
from depixel.read.colours import without_hidden
from depixel.read.decode import decode, glance
from depixel.read.formats.aseprite.blend import MODES
from support.commands import files
from support.image_files import DISPLAY_P3, load, still
from support.renderers import chromium
from support.sprites import DATA, PALETTE, draw, needs_data

HIDDEN, VISIBLE, BACKGROUND, REFERENCE = 0, 1, 9, 65
GROUP, TILEMAP = 1, 2
GROUPS_BLEND = 3
ACROSS, DOWN, DIAGONAL = 1 << 31, 1 << 30, 1 << 29


def chunk(kind, body):
    return struct.pack("<IH", len(body) + 6, kind) + body


def ase(*frames, size=(3, 1), bits=32, flags=1, clear=0, durations=None, shape=(1, 1)):
    """A file from a list of chunks for each frame. A frame has two ways to state their number."""
    body = b""
    for chunks, duration in zip(frames, durations or [100] * len(frames), strict=True):
        data = b"".join(chunks)
        counts = (0xFFFF, duration, len(chunks)) if len(chunks) % 2 else (len(chunks), duration, 0)
        body += struct.pack("<I3H2xI", len(data) + 16, 0xF1FA, *counts) + data
    fields = (128 + len(body), 0xA5E0, len(frames), *size, bits, flags, 70, clear, *shape)
    return struct.pack("<I5HIH8xB5xBB92x", *fields) + body


def layer(flags=VISIBLE, kind=0, depth=0, mode="normal", opacity=255):
    head = struct.pack("<3H4xHB3xH", flags, kind, depth, MODES.index(mode), opacity, 2) + b"ab"
    return chunk(0x2004, head + struct.pack("<I", 0) * (kind == TILEMAP))


def placed(number, kind, body, at=(0, 0), opacity=255, z=0):
    return chunk(0x2005, struct.pack("<HhhBHh5x", number, *at, opacity, kind, z) + body)


def cel(number, pixels, raw=False, **how):
    pixels = draw(pixels) if isinstance(pixels, str) else np.array(pixels, np.uint8)
    data = pixels.tobytes() if raw else zlib.compress(pixels.tobytes())
    return placed(number, 0 if raw else 2, struct.pack("<HH", *pixels.shape[1::-1]) + data, **how)


def link(number, frame, **how):
    return placed(number, 1, struct.pack("<H", frame), **how)


def tilemap(number, entries, **how):
    entries = np.array(entries, "<u4")
    head = struct.pack("<3H4I10x", *entries.shape[::-1], 32, DIAGONAL - 1, ACROSS, DOWN, DIAGONAL)
    return placed(number, 3, head + zlib.compress(entries.tobytes()), **how)


def tileset(*tiles, flags=6):
    tiles = np.array([draw(tile) for tile in tiles])
    count, height, width = tiles.shape[:3]
    data = zlib.compress(tiles.tobytes())
    head = struct.pack("<3I2H18x", 0, flags, count, width, height) + bytes(8 * (flags & 1))
    return chunk(0x2023, head + (struct.pack("<I", len(data)) + data) * bool(flags & 2))


def palette(marks, first=0):
    """Every colour has a name, which must be stepped over."""
    entries = b"".join(struct.pack("<H4BH", 1, *PALETTE[mark], 1) + b"n" for mark in marks)
    end = first + len(marks)
    return chunk(0x2019, struct.pack("<3I8x", end, first, end - 1) + entries)


def old_palette(marks, skip=0):
    colours = b"".join(bytes(PALETTE[mark][:3]) for mark in marks)
    return chunk(4, struct.pack("<HBB", 1, skip, len(marks)) + colours)


def shows(data, *frames):
    return np.array_equal(decode(data).frames, [draw(text) for text in frames])


def mixed(below, above, mode, *more, opacity=255):
    chunks = [*more, layer(), layer(mode=mode, opacity=opacity), cel(0, below), cel(1, above)]
    return decode(ase(chunks, size=np.shape(below)[1::-1])).frames[0].astype(int)


@needs_data
def test_real_files_show_exactly_what_aseprite_exported():
    compared = 0
    for path in (DATA / "real/aseprite").glob("*.aseprite"):
        frames = decode(path).frames
        exports = [*path.parent.glob(f"{path.stem}.png"), *path.parent.glob(f"{path.stem}_0*.png")]
        for frame, export in zip(frames, sorted(exports), strict=False):
            expected = without_hidden(np.asarray(Image.open(export).convert("RGBA")))
            assert np.array_equal(frame, expected), export.name
            compared += 1
    assert compared >= 12


@pytest.mark.parametrize("raw", [False, True])
def test_cels_are_placed_and_cut_at_the_canvas_s_edge(raw):
    cels = [((-1, -1), "## #r"), ((2, 1), "g# ##"), ((3, 0), "#"), ((-9, 0), "#"), ((0, 9), "#")]
    chunks = [layer()] * 5 + [cel(n, text, raw, at=at) for n, (at, text) in enumerate(cels)]
    assert shows(ase(chunks, size=(3, 2)), "r__ __g")


def test_grey_has_alpha():
    data = ase([layer(), cel(0, [[[0, 255], [255, 255], [90, 0]]])], bits=16)
    assert shows(data, "#._")
    assert decode(data).palette is None


def test_the_clear_index_shows_only_in_a_background():
    for flags, shown, alpha in (VISIBLE, "r_t", 0), (BACKGROUND, "rgt", 255):
        data = ase([palette("rgt"), layer(flags), cel(0, [[0, 1, 2]])], bits=8, clear=1)
        assert shows(data, shown)
        assert decode(data).palette[1].tolist() == [*PALETTE["g"][:3], alpha]


def test_a_palette_may_be_of_the_old_kind_and_may_change():
    first, again = [layer(), cel(0, [[1, 2, 7]])], link(0, 0)
    old = ase([old_palette("#rg"), *first], [old_palette("b", skip=2), again], bits=8)
    new = ase([palette("#rg"), old_palette("..."), *first], [palette("b", 2), again], bits=8)
    assert shows(old, "rg_", "rb_")
    assert shows(new, "rg_", "rb_")


def test_hidden_and_reference_layers_and_all_in_a_hidden_group_are_left_out():
    layers = [
        *(layer(), layer(HIDDEN), layer(REFERENCE)),
        *(layer(HIDDEN, GROUP), layer(kind=GROUP, depth=1), layer(depth=2), layer(depth=1)),
        *(layer(kind=GROUP, opacity=0), layer(depth=1)),
    ]
    cels = [cel(0, "rr"), *(cel(n, "###") for n in (1, 2, 5, 6)), cel(8, "_g")]
    assert shows(ase(layers + cels), "rg_")


def test_the_opacities_of_cel_and_layer_multiply_if_the_file_says_that_layers_have_one():
    chunks = [layer(opacity=128), cel(0, "b", opacity=102)]
    assert [decode(ase(chunks, flags=flags)).frames[0, 0, 0, 3] for flags in (1, 0)] == [51, 102]


def test_a_group_is_composed_apart_if_the_file_says_so():
    members = [layer(depth=1), layer(depth=1), cel(2, "rr_"), cel(3, "bbb")]
    faint = [layer(), layer(kind=GROUP, opacity=128), *members]
    assert shows(ase(faint, flags=GROUPS_BLEND), "ttt")
    assert shows(ase(faint), "bbb")
    dark = [layer(), layer(kind=GROUP, mode="multiply"), *members, cel(0, "#._")]
    assert shows(ase(dark, flags=GROUPS_BLEND), "#bb")


def test_a_z_index_moves_a_cel_among_all_layers_but_never_beneath_the_background():
    def top(first, *z_indices):
        cels = (cel(n, mark, z=z) for n, mark, z in zip((0, 2), "rg", z_indices, strict=True))
        return decode(ase([layer(first), layer(HIDDEN), layer(), *cels])).frames[0, 0, 0].tolist()

    red, green = draw("rg")[0].tolist()
    assert [top(VISIBLE, *z) for z in [(1, 0), (2, 0), (0, -2), (1, -1)]] == [green, red, red, red]
    assert top(BACKGROUND, 0, -5) == green


def test_frames_keep_their_durations_and_a_linked_cel_its_own_place():
    frames = [layer(), cel(0, "r")], [link(0, 0, at=(1, 0))], [], [link(0, 1, at=(2, 0))]
    data = ase(*frames, durations=[5, 250, 0, 40])
    assert shows(data, "r__", "_r_", "___", "__r")
    assert (decode(data).durations, decode(data).loops) == ((5, 250, 70, 40), 0)
    assert decode(ase(frames[0])).durations == ()


@pytest.mark.parametrize(
    ("flips", "shown"),
    [
        (0, "rg b#"),
        (ACROSS, "gr #b"),
        (DOWN, "b# rg"),
        (DIAGONAL, "rb g#"),
        (DIAGONAL | ACROSS, "br #g"),
        (DIAGONAL | DOWN, "g# rb"),
    ],
)
def test_tiles_are_flipped(flips, shown):
    chunks = [tileset("__ __", "rg b#"), layer(kind=TILEMAP), tilemap(0, [[1 | flips]])]
    assert shows(ase(chunks, size=(2, 2)), shown)


def test_a_tilemap_is_placed_and_its_empty_and_unknown_tiles_are_clear():
    def laid(flags):
        tiles = tileset("##", "rg", "b.", flags=flags)
        entries = tilemap(0, [[1, 0, 2], [0xFFFFFFFF, 2 | DIAGONAL, 9]], at=(-1, 1))
        return ase([tiles, layer(kind=TILEMAP), entries], size=(4, 3))

    assert shows(laid(6), "____ g__b _b__")
    assert shows(laid(3), "____ g##b _b__")
    with pytest.raises(InputError, match="tileset of this Aseprite file is in another file"):
        decode(laid(1))


CSS_NAMES = {"dodge": "color-dodge", "burn": "color-burn", "colour": "color"}


@pytest.mark.parametrize("mode", MODES[1:16])
def test_the_standard_blend_modes_are_a_browser_s(mode):
    levels = np.r_[0, 255, 127, 128, np.arange(1, 255, 9)]
    below, above = np.random.default_rng(0).choice(levels, (2, 1, 300, 4))
    below[..., 3] = above[..., 3] = 255
    script = """((mode, layers) => {
        const context = new OffscreenCanvas(300, 1).getContext("2d");
        for (const colours of layers) {
            colours.forEach((colour, x) => {
                context.fillStyle = `rgb(${colour})`;
                context.fillRect(x, 0, 1, 1);
            });
            context.globalCompositeOperation = mode;
        }
        return [...context.getImageData(0, 0, 300, 1).data];
    })"""
    name = CSS_NAMES.get(mode, mode.replace(" ", "-"))
    layers = [colours[0, :, :3].tolist() for colours in (below, above)]
    shown = chromium().evaluate(f"{script}({name!r}, {layers})")
    assert np.abs(mixed(below, above, mode).ravel() - shown).max() <= 2


@pytest.mark.parametrize(
    ("mode", "colour"),
    [("addition", [255, 250, 0]), ("subtract", [100, 0, 0]), ("divide", [255, 64, 0])],
)
def test_aseprite_s_own_blend_modes(mode, colour):
    assert mixed([[[200, 50, 0, 255]]], [[[100, 200, 0, 255]]], mode).tolist() == [[[*colour, 255]]]


def test_a_blend_mode_counts_as_far_as_there_is_something_below():
    below = [[[0, 0, 0, alpha] for alpha in (0, 128, 255)]]
    assert mixed(below, draw("..."), "multiply")[0, :, 0].tolist() == [255, 63, 0]


def test_an_old_file_keeps_the_tint_that_its_aseprite_gave_a_grey():
    grey, red = [[[100, 100, 100, 255]]], draw("r")
    assert np.ptp(mixed(grey, red, "saturation")[..., :3]) == 0
    assert np.ptp(mixed(grey, red, "saturation", palette("#"), old_palette("#"))[..., :3]) > 90


@pytest.mark.parametrize(("shape", "size"), [((2, 1), (6, 1)), ((1, 2), (3, 2)), ((0, 0), (3, 1))])
def test_pixels_have_the_shape_that_the_file_states(shape, size):
    assert load(ase([layer()], shape=shape)).page.size == size


def test_a_colour_profile_is_followed():
    profile = chunk(0x2007, struct.pack("<H14xI", 2, len(DISPLAY_P3)) + DISPLAY_P3)
    data = ase([profile, layer(), cel(0, [[[234, 51, 35, 255]]])], size=(1, 1))
    assert still(data)[0, 0].tolist() == pytest.approx([255, 0, 0, 255], abs=2)


def test_they_are_found_in_folders_and_a_damaged_one_is_reported(run):
    Path("art").mkdir()
    data = ase([layer(), cel(0, "rg_")], [cel(0, "_rg")])
    for name, content in ("a.aseprite", data), ("b.ase", data), ("c.ase", b""):
        Path("art", name).write_bytes(content)
    status, messages = run("art", "-o", "out", "--format", "svg", "--jobs", 1)
    assert (status, sorted(files("out"))) == (1, ["a_output.svg", "b_output.svg"])
    assert sum("c.ase" in message and "empty" in message for message in messages) == 1
    assert glance(Path("art/a.aseprite")) == ("aseprite", 6)


def peak_memory(data, error, cause):
    tracemalloc.start()
    try:
        with pytest.raises(error, match=cause):
            decode(data)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_no_stated_size_is_believed():
    bomb, huge = zlib.compress(bytes(20_000_000)), struct.pack("<HH", 65535, 65535)
    many_tiles = chunk(0x2023, struct.pack("<3I2H18xI", 0, 6, 2**32 - 1, 16, 16, len(bomb)) + bomb)
    long_palette = chunk(0x2019, struct.pack("<3I8x", 2**32 - 1, 0, 2**32 - 1))
    cases = [
        (ase([layer()], size=(65535, 65535)), LimitError, "65535×65535"),
        (ase(*[[]] * 2000, size=(100, 100)), LimitError, "2000 frames"),
        (ase([layer(), placed(0, 2, huge + bomb)]), LimitError, "65535×65535"),
        (ase([layer(), placed(0, 2, b"\1\0\1\0" + bomb)]), InputError, "stated size"),
        (ase([layer(), placed(0, 0, b"\xa0\x0f\xa0\x0f")]), InputError, "stated size"),
        (ase([many_tiles, layer(kind=TILEMAP), tilemap(0, [[1]])]), LimitError, "limit"),
        (ase([long_palette], bits=8), InputError, "ends early"),
    ]
    assert max(peak_memory(*case) for case in cases) < 1_000_000


def test_layers_that_are_tiny_in_the_file_and_fill_the_canvas_are_counted(monkeypatch):
    monkeypatch.setattr(limits, "MAX_SOURCE_SIDE", 64)
    maps = [tileset("_", "r"), *[layer(kind=TILEMAP)] * 20, *(tilemap(n, [[1]]) for n in range(20))]
    for chunks in maps, [layer(kind=GROUP)] * 20, [layer()] * 100:
        data = ase(chunks, size=(64, 64), flags=GROUPS_BLEND)
        with pytest.raises(LimitError, match="its layers come to"):
            decode(data)
        assert len(decode(data, limited=False).frames) == 1


def everything(bits):
    """A file with each kind of chunk, layer and cel."""
    pixels = np.arange(12 * bits // 8).reshape(3, 4, -1) % 3 * (1 if bits == 8 else 120)
    layers = [layer(BACKGROUND), layer(kind=GROUP, opacity=200), layer(depth=1, mode="hue")]
    first = [palette("rgb"), old_palette("rgb"), *layers, cel(0, pixels, True), cel(2, pixels, z=1)]
    if bits == 32:
        first += [tileset("__", "rg"), layer(kind=TILEMAP), tilemap(3, [[1, 1 | DIAGONAL]])]
    second = [chunk(0x2018, bytes(10)), link(2, 0, at=(1, -1))]
    return ase(first, second, size=(4, 3), bits=bits, flags=GROUPS_BLEND)


@pytest.mark.parametrize("bits", [8, 16, 32])
def test_a_file_that_is_cut_anywhere_is_refused(bits):
    data = everything(bits)
    assert decode(data).frames.shape == (2, 3, 4, 4)
    for length in range(14, len(data)):
        with pytest.raises(InputError, match="ends early"):
            decode(data[:length])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("bits", [8, 16, 32])
def test_random_damage_gives_a_picture_or_a_line_that_the_parser_meant(bits, monkeypatch):
    monkeypatch.setattr(limits, "MAX_SOURCE_SIDE", 64)
    data, rng, outcomes = everything(bits), np.random.default_rng(bits), set()
    for _ in range(300):
        damaged = np.frombuffer(data, np.uint8).copy()
        count = rng.integers(1, 4)
        values = rng.choice([0, 1, 2, 3, 127, 128, 255, rng.integers(256)], count)
        damaged[rng.integers(0, len(data), count)] = values
        try:
            outcomes.add(type(decode(damaged.tobytes()).frames))
        except (InputError, LimitError) as error:
            # An IndexError or the like would be a fault that is only hidden.
            cause = error.__cause__
            assert type(cause) in (type(None), ValueError, EOFError, zlib.error), repr(cause)
            assert "\n" not in str(error)
            outcomes.add(type(error))
    assert outcomes == {np.ndarray, InputError, LimitError}
