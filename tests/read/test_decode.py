"""Files, Pillow images and arrays become the right RGBA, or a one-line error."""

import functools
import io
import struct
import subprocess
import sys
import zlib

import numpy as np
import pytest
from PIL import Image, ImageOps

from depixel.errors import InputError, LimitError
from depixel.read.decode import is_picture
from support.commands import in_process
from support.image_files import animated, load, png, saved, sprite, still
from support.sprites import DATA, draw, needs_data

OPAQUE = draw("#rg.b r..#g bbg.r")
ALPHA = draw("_rt.b r_.#g bbt._")
LOSSLESS = {"PNG": {}, "BMP": {}, "TGA": {}, "TIFF": {}, "WEBP": {"lossless": True}}
LOSSLESS |= {"ICO": {"sizes": [(5, 3)]}, "QOI": {}, "DDS": {}, "SGI": {}, "JPEG2000": {}}


@functools.cache
def every_format():
    picture = sprite(0, clear=False)
    files = {
        kind: saved(picture, kind, "RGB")
        for kind in ["PNG", "BMP", "TGA", "TIFF", "WEBP", "ICO", "GIF", "PCX", "JPEG", "DDS"]
    }
    files["packed TGA"] = saved(picture, "TGA", compression="tga_rle")
    files["indexed PCX"] = saved(Image.fromarray(picture).quantize(), "PCX")
    files["indexed BMP"] = saved(Image.fromarray(picture).convert("RGB").quantize(), "BMP")
    files["bitmap ICO"] = saved(picture, "ICO", bitmap_format="bmp")
    files["packed TIFF"] = saved(picture, "TIFF", compression="tiff_lzw")
    frames = [picture, picture[::-1], picture[:, ::-1]]
    return files | {f"moving {kind}": animated(frames, kind) for kind in ("GIF", "PNG", "WEBP")}


@pytest.mark.parametrize("kind", [*LOSSLESS, "GIF", "PCX", "PPM", "DIB"])
def test_every_lossless_format_gives_the_same_pixels_whatever_its_name(kind, tmp_path):
    path = tmp_path / "Мой спрайт.TXT"
    path.write_bytes(saved(OPAQUE, kind, "RGB", **LOSSLESS.get(kind, {})))
    assert is_picture(path)
    assert np.array_equal(still(path), OPAQUE)


@pytest.mark.parametrize("kind", LOSSLESS)
def test_partial_alpha_is_kept(kind):
    assert np.array_equal(still(saved(ALPHA, kind, **LOSSLESS[kind])), ALPHA)


@pytest.mark.parametrize("mode", ["L", "RGB", "CMYK"])
def test_a_jpeg_is_read_in_each_colour_space(mode):
    pixels = still(saved(np.full((8, 8, 3), 90, np.uint8), "JPEG", mode))
    assert np.abs(pixels - np.array([90, 90, 90, 255])).max() <= 2


def test_colour_hidden_under_alpha_zero_is_dropped():
    hidden = ALPHA.copy()
    hidden[hidden[..., 3] == 0] = (255, 0, 255, 0)
    assert np.array_equal(still(saved(hidden, "PNG")), ALPHA)
    assert np.array_equal(still(hidden), ALPHA)
    assert hidden[0, 0, 0] == 255


def test_a_palette_png_takes_its_alpha_from_trns():
    chunks = [(b"PLTE", bytes([9, 9, 9, 1, 2, 3, 4, 5, 6])), (b"tRNS", bytes([0, 128]))]
    pixels = still(png(3, 1, 8, 3, [bytes([0, 1, 2])], chunks))
    assert pixels.tolist() == [[[0, 0, 0, 0], [1, 2, 3, 128], [4, 5, 6, 255]]]


@pytest.mark.parametrize("kind", ["PNG", "GIF", "BMP", "PCX", "TGA", "TIFF"])
def test_an_indexed_file_gives_its_palette_in_its_own_order(kind):
    colours = [[255, 0, 255, 255], [9, 9, 9, 255], [1, 2, 3, 255], [9, 9, 9, 255]]
    image = Image.fromarray(np.array([[3, 0], [0, 3]], np.uint8))
    image.putpalette([level for colour in colours for level in colour[:3]])
    how = {"transparency": 0} if kind in ("PNG", "GIF") else {}
    colours[0][3] = 0 if how else 255
    data = saved(image, kind, optimize=False, **how)
    for source in (data, Image.open(io.BytesIO(data))):
        assert load(source).palette[:4].tolist() == colours
    assert load(saved(OPAQUE, "PNG")).palette is None


@pytest.mark.parametrize("kind", ["PNG", "TIFF"])
def test_a_16_bit_grey_ramp_stays_a_ramp(kind):
    ramp = (np.arange(256, dtype=np.uint16) * 257)[None]
    assert still(saved(ramp, kind))[0, :, 0].tolist() == list(range(256))


@pytest.mark.parametrize(("colour_type", "channels"), [(0, 1), (2, 3)])
def test_a_16_bit_key_matches_on_both_bytes(colour_type, channels):
    key, *others = (struct.pack(">H", value) * channels for value in (0x1234, 0x1299, 0x3434))
    data = png(3, 1, 16, colour_type, [key + b"".join(others)], [(b"tRNS", key)])
    for source in (data, Image.open(io.BytesIO(data))):
        assert still(source)[0, :, 3].tolist() == [0, 255, 255]


@pytest.mark.parametrize(("depth", "row"), [(1, 0b10000000), (2, 0b01100000), (4, 0x12)])
def test_a_key_in_shallow_grey_is_kept(depth, row):
    data = png(2, 1, depth, 0, [bytes([row])], [(b"tRNS", b"\0\1")])
    assert still(data)[0, :, 3].tolist() == [0, 255]


def by_the_specification(data):
    """A slow PNG decoder that shares nothing with Pillow."""
    chunks, at = {}, 8
    while at < len(data):
        length, name = struct.unpack_from(">I4s", data, at)
        chunks[name] = chunks.get(name, b"") + data[at + 8 : at + 8 + length]
        at += length + 12
    width, height, depth, kind, _, _, interlaced = struct.unpack(">IIBBBBB", chunks[b"IHDR"])
    channels = {0: 1, 2: 3, 3: 1, 4: 2, 6: 4}[kind]
    stream, back = io.BytesIO(zlib.decompress(chunks[b"IDAT"])), max(channels * depth // 8, 1)
    samples = np.zeros((height, width, channels), int)
    adam7 = ["0088", "4088", "0448", "2044", "0224", "1022", "0112"]
    for x, y, dx, dy in (map(int, step) for step in (adam7 if interlaced else ["0011"])):
        part = samples[y::dy, x::dx]
        size = (part.shape[1] * channels * depth + 7) // 8
        above = bytes(back + size)
        for row in part if part.size else []:
            method, line = stream.read(1)[0], bytearray(back) + stream.read(size)
            for i in range(back, len(line)):
                a, b, c = line[i - back], above[i], above[i - back]
                paeth = min((a, b, c), key=lambda value, guess=a + b - c: abs(guess - value))
                line[i] = (line[i] + (0, a, b, (a + b) // 2, paeth)[method]) % 256
            bits = np.unpackbits(np.frombuffer(line, np.uint8)[back:])[: row.size * depth]
            row[:] = bits.reshape(-1, channels, depth) @ (1 << np.arange(depth)[::-1])
            above = line
    key = chunks.get(b"tRNS", b"")
    if kind == 3:
        colours = np.frombuffer(chunks[b"PLTE"], np.uint8).reshape(-1, 3)[samples[..., 0]]
        alpha = np.frombuffer(key.ljust(256, b"\xff"), np.uint8)[samples[..., 0]]
    else:
        levels = samples >> 8 if depth == 16 else samples * 255 // (2**depth - 1)
        colours = levels[..., [0, 1, 2] if channels > 2 else [0, 0, 0]]
        alpha = levels[..., -1] if kind > 3 else np.full((height, width), 255)
        if key:
            alpha[(samples == np.frombuffer(key, ">u2")).all(axis=2)] = 0
    return np.dstack([colours, alpha]) * (alpha > 0)[..., None]


@needs_data
def test_all_of_pngsuite_is_decoded_as_the_specification_says():
    paths = sorted((DATA / "pngsuite").glob("*.png"))
    wrong = [
        path.name
        for path in paths
        if not np.array_equal(still(path, grid=1), by_the_specification(path.read_bytes()))
    ]
    assert paths
    assert wrong == []


@pytest.mark.parametrize("kind", ["PNG", "TIFF", "WEBP", "JPEG"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_orientation_is_applied_once(kind, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    data = saved(OPAQUE, kind, "RGB", exif=exif, **LOSSLESS.get(kind, {}))
    upright = ImageOps.exif_transpose(Image.open(io.BytesIO(data))).convert("RGBA")
    assert upright.size == ((5, 3) if orientation < 5 else (3, 5))
    for source in (data, Image.open(io.BytesIO(data))):
        assert np.array_equal(still(source), upright)


def test_damaged_exif_does_not_lose_the_picture():
    assert np.array_equal(still(saved(OPAQUE, "PNG", exif=b"Exif\0\0nonsense")), OPAQUE)


@pytest.mark.parametrize("stored", ["png", "bmp"])
def test_an_icon_gives_its_largest_size_and_is_no_animation(stored):
    large = sprite(1)[:16, :16]
    picture = load(saved(large, "ICO", sizes=[(8, 8), (16, 16)], bitmap_format=stored))
    assert np.array_equal(picture.frames, [large])
    assert picture.durations == ()


def test_a_tiff_s_pages_are_frames_on_the_largest_of_them():
    picture = load(animated([draw("rg"), draw("b t")], "TIFF"))
    assert np.array_equal(picture.frames, [draw("rg __"), draw("b_ t_")])
    assert picture.notes == ("its 2 pages are taken as frames; --split writes a file for each",)


def test_a_tiff_s_thumbnail_is_no_page():
    thumbnail = Image.fromarray(draw("r"))
    thumbnail.encoderinfo = {"tiffinfo": {254: 1}}
    picture = load(saved(OPAQUE, "TIFF", save_all=True, append_images=[thumbnail]))
    assert (np.array_equal(picture.frames, [OPAQUE]), picture.notes) == (True, ())


@pytest.mark.parametrize(
    ("dpi", "options", "size"),
    [
        ((144, 72), {}, (5, 6)),
        ((72, 144), {}, (10, 3)),
        ((144, 72), {"grid": 1}, (5, 3)),
        ((144, 72), {"format": "same"}, (5, 3)),
        ((73, 72), {}, (5, 3)),
        ((1, 72), {}, (5, 3)),
        ((0, 72), {}, (5, 3)),
    ],
)
def test_a_png_s_pixels_have_the_shape_that_it_states(dpi, options, size):
    picture = load(saved(OPAQUE, "PNG", dpi=dpi), **options)
    assert (picture.page.size, len(picture.notes)) == (size, size != (5, 3))


def test_an_xpm_s_colours_may_be_named_or_deep():
    colours = "none", "#FFFF80800000", "#F00", "light blue", "grey50 m white", "green"
    entries = "".join(
        f'"{key}\tc {colour}",\n' for key, colour in zip(" abcde", colours, strict=True)
    )
    data = f'/* XPM */\nstatic char *a[] = {{\n"6 2 6 1",\n{entries}" abcde",\n"a c ab"}};'
    pixels = still(data.encode())
    assert [bytes(pixel).hex() for pixel in pixels[0]] == [
        *("00000000", "ff8000ff", "ff0000ff", "add8e6ff", "808080ff", "00ff00ff")
    ]
    assert np.array_equal(pixels[1], pixels[0, [1, 0, 3, 0, 1, 2]])


def test_the_white_that_photoshop_mixes_into_translucent_pixels_is_taken_out():
    header = struct.pack(">4sH6xHIIHH14x", b"8BPS", 1, 4, 1, 1, 8, 3)
    assert still(header + bytes([255, 127, 147, 128])).tolist() == [[[255, 0, 40, 128]]]


@pytest.mark.parametrize("wrapped", [False, True])
def test_no_file_starts_another_program(wrapped, monkeypatch):
    data = saved(OPAQUE, "EPS", "RGB")
    if wrapped:
        fields = (3, 60, b"\1\0"), (3, 20, b"\5"), (3, 30, b"\3"), (3, 120, b"\5"), (8, 10, data)
        data = b"".join(struct.pack(">3BH", 28, a, b, len(body)) + body for a, b, body in fields)
    assert Image.open(io.BytesIO(data)).format == ("IPTC" if wrapped else "EPS")
    monkeypatch.setattr(subprocess, "Popen", lambda *_, **__: pytest.fail("a program was started"))
    with pytest.raises(InputError, match="not a picture"):
        load(data)


FRAMES = [draw(text) for text in ("r__ _g_", "_r_ _g_", "__r _g_")]
MOVING = {"GIF": {"disposal": 2}, "PNG": {}, "WEBP": {"lossless": True}}


@pytest.mark.parametrize("kind", MOVING)
def test_an_animation_keeps_its_frames_and_their_timing(kind):
    picture = load(animated(FRAMES, kind, duration=[50, 200, 30], loop=0, **MOVING[kind]))
    assert np.array_equal(picture.frames, FRAMES)
    assert (picture.durations, picture.loops) == ((50, 200, 30), 0)


@pytest.mark.parametrize(
    ("kind", "how", "plays"),
    [("GIF", {}, 1), ("GIF", {"loop": 2}, 3), ("PNG", {"loop": 2}, 2), ("WEBP", {"loop": 2}, 2)],
)
def test_loops_count_plays_although_a_gif_counts_repeats(kind, how, plays):
    assert load(animated(FRAMES, kind, duration=50, **how, **MOVING[kind])).loops == plays


def test_an_avif_plays():
    picture = load(animated([draw("##"), draw("..")], "AVIF", duration=[50, 200]))
    assert (picture.durations, picture.loops) == ((50, 200), 0)
    assert np.abs(np.array(picture.frames, int) - [draw("##"), draw("..")]).max() <= 3


def test_a_frame_without_a_duration_lasts_as_long_as_in_a_browser():
    assert load(animated(FRAMES, "GIF", duration=[0, 10, 20])).durations == (100, 100, 20)


def test_durations_are_rounded_without_drift():
    assert load(animated(FRAMES, "PNG", duration=1000 / 30)).durations == (33, 34, 33)


def test_an_apng_blends_translucent_frames_over_opaque_ones():
    frames = load(animated([draw("#_"), draw("tt")], "PNG", blend=1)).frames
    assert frames[1].tolist() == [[[20, 30, 110, 255], [40, 60, 220, 128]]]


@pytest.mark.parametrize("disposal", [0, 1, 2])
def test_an_apng_is_disposed_of_as_it_says(disposal):
    data = animated([draw("r__"), draw("_g_"), draw("__b")], "PNG", blend=1, disposal=disposal)
    assert np.array_equal(load(data).frames[2], draw("__b" if disposal else "rgb"))


def test_an_apng_s_fallback_still_is_not_one_of_its_frames():
    data = animated([draw("### ###"), *FRAMES], "PNG", default_image=True)
    assert np.array_equal(load(data).frames, FRAMES)


def test_a_pillow_animation_is_read_whole_and_left_at_its_frame():
    image = Image.open(io.BytesIO(animated(FRAMES, "GIF", disposal=2)))
    image.seek(1)
    assert np.array_equal(load(image).frames, FRAMES)
    assert image.tell() == 1


@pytest.mark.parametrize("mode", ["1", "L", "LA", "P", "PA", "RGB", "RGBa", "CMYK", "I", "F"])
def test_a_pillow_image_of_any_mode_is_read(mode):
    image = Image.fromarray(draw("#. .#"))
    assert np.array_equal(still(image.convert(mode)), image)


@pytest.mark.parametrize("kind", ["PNG", "GIF", "BMP", "PCX", "TGA"])
@pytest.mark.parametrize("mode", ["P", "L", "RGB"])
def test_a_caller_s_transparency_counts_before_the_image_is_loaded(kind, mode):
    data = saved(draw("#... .#.."), kind, "RGB" if mode == "P" else mode)
    if mode == "P":
        data = saved(Image.open(io.BytesIO(data)).convert("RGB").quantize(), kind)
    image = Image.open(io.BytesIO(data))
    image.info["transparency"] = Image.open(io.BytesIO(data)).getpixel((1, 0))
    assert np.array_equal(still(image), draw("#___ _#__"))


def test_a_caller_may_take_a_file_s_transparency_away():
    image = Image.open(io.BytesIO(saved(draw("#."), "PNG", "RGB", transparency=(0, 0, 0))))
    assert np.array_equal(still(image), draw("_."))
    del image.info["transparency"]
    assert np.array_equal(still(image), draw("#."))


def test_what_a_caller_draws_on_an_opened_image_counts():
    image = Image.open(io.BytesIO(saved(draw("#."), "PNG")))
    image.putpixel((0, 0), (0, 0, 0, 0))
    assert np.array_equal(still(image), draw("_."))


def test_an_image_that_was_opened_is_still_usable_afterwards():
    image = Image.open(io.BytesIO(saved(ALPHA, "PNG")))
    assert np.array_equal(still(image), image)


@pytest.mark.parametrize(
    "array",
    [
        np.array([[False, True]]),
        np.array([[0, 255]]),
        np.array([[0.0, 1.0]]),
        np.array([[0, 65535]], ">u2"),
        np.array([[[0, 255], [255, 255]]], np.uint8),
        np.array([[[0, 0, 0], [255, 255, 255]]], np.uint8),
        np.asfortranarray(draw(".#"))[:, ::-1],
    ],
)
def test_arrays_of_the_usual_kinds_are_read(array):
    assert np.array_equal(still(array), draw("#."))


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (b"", "empty"),
        (b"BMW makes cars, and this is a text about them", "not a picture"),
        (b"<svg xmlns='http://www.w3.org/2000/svg'/>", "looks like an SVG.*depixel render"),
        (b"ASEF\0\1\0\0\0\0\0\0", "Adobe swatch"),
        (bytes(100), "not a picture"),
        (np.zeros((0, 3)), "shape"),
        (np.zeros((2, 2, 5)), "shape"),
        (np.full((2, 2), 300), "0 to 255"),
        (np.full((2, 2), np.nan), "0 to 1"),
        (np.array([["a"]]), "uint8"),
        (Image.new("RGB", (0, 0)), "no pixels"),
        (7, "give a path"),
    ],
)
def test_what_is_no_picture_is_refused_with_the_cause(source, cause):
    with pytest.raises(InputError, match=cause):
        load(source)


def test_a_missing_file_and_a_folder_are_refused_with_the_cause(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        load(tmp_path / "gone.png")
    with pytest.raises(InputError, match="cannot be read"):
        load(tmp_path)
    assert not is_picture(tmp_path)
    assert not is_picture(tmp_path / "gone.png")


@pytest.mark.parametrize("kind", every_format())
def test_a_file_cut_off_anywhere_gives_one_line_or_the_whole_picture(kind, capfd):
    data = every_format()[kind]
    whole, refusals = load(data, grid=1).frames, []
    for length in range(1, len(data), max(len(data) // 300, 1)):
        try:
            cut = load(data[:length], grid=1)
            # A GIF that is cut between two frames cannot be told from one with no trailer.
            count = len(cut.frames) if cut.warnings else len(whole)
            assert np.array_equal(cut.frames, whole[:count]), length
        except InputError as error:
            refusals.append(str(error))
    assert any("cut off" in message for message in refusals)
    assert not any("\n" in message for message in refusals)
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("kind", every_format())
def test_a_damaged_file_raises_nothing_but_our_own_errors(kind):
    data, rng = every_format()[kind], np.random.default_rng(0)
    for _ in range(20):
        damaged = np.frombuffer(data, np.uint8).copy()
        damaged[rng.integers(0, min(len(data), 200), 2)] = rng.integers(0, 256, 2)
        try:
            assert load(damaged.tobytes(), grid=1).frames[0].shape[2] == 4
        except (InputError, LimitError) as error:
            assert "\n" not in str(error)


def test_reading_a_png_imports_no_other_plugin(tmp_path):
    (tmp_path / "a.png").write_bytes(saved(OPAQUE, "PNG"))
    script = (
        "import sys; from depixel.read.decode import decode; decode(sys.argv[1]);"
        "print(*(name for name in sys.modules if name.endswith('ImagePlugin')))"
    )
    printed = subprocess.check_output([sys.executable, "-c", script, tmp_path / "a.png"], text=True)
    assert printed.split() == ["PIL.PngImagePlugin"]


@pytest.mark.parametrize("compression", ["tiff_lzw", "tiff_adobe_deflate"])
def test_a_damaged_tiff_is_refused_without_a_word_from_libtiff(compression, capfd):
    data = bytearray(saved(sprite(0), "TIFF", compression=compression))
    data[10:50] = b"\xff" * 40
    with pytest.raises(InputError, match="the TIFF is cut off, damaged"):
        load(bytes(data))
    assert capfd.readouterr() == ("", "")


def test_a_tiff_that_pillow_logs_an_error_for_still_gets_one_line(tmp_path):
    three, many = (struct.pack("<HHIH", 277, 3, 1, samples) for samples in (3, 117))
    (tmp_path / "a.tif").write_bytes(saved(OPAQUE, "TIFF", "RGB").replace(three, many))
    printed = in_process("a.tif", "-o", "a.svg", "--quiet", cwd=tmp_path).stderr
    assert printed.startswith(b"error: a.tif: the TIFF is cut off, damaged")
