"""BMP, ICO, PCX and TGA, at their many depths and with their many kinds of alpha."""

import io
import struct

import numpy as np
import pytest
from PIL import Image

from depixel.errors import InputError, LimitError
from depixel.read.decode import decode
from support.image_files import saved, still, written_by
from support.sprites import draw

# Full or no levels, so that every depth holds them exactly.
OPAQUE = np.where(draw("#rg.b r..#g bbg.r") > 128, 255, 0).astype(np.uint8)
CUT_OUT = OPAQUE * (draw("_#### #__## ####_")[..., 3:] // 255)
UNUSED = OPAQUE * np.array([1, 1, 1, 0], np.uint8)
TWO_TONE = draw("#..#. .##.. ....#")


def words(pixels, masks):
    """Each pixel as a number, from the bottom row up."""
    return (pixels[::-1] // 255).astype(np.uint32) @ np.array(masks, np.uint32)


def bitmap(rows, bits, length=40, compression=0, extra=b"", colours=0, height=3):
    """A header for five pixels a row, then masks or colours, then the rows."""
    header = struct.pack("<IiiHHI12xI4x", length, 5, height, 1, bits, compression, colours)
    padded = (row.tobytes() + bytes(-row.nbytes % 4) for row in rows)
    return (header + extra).ljust(length, b"\0"), b"".join(padded)


def bmp(*how, **more):
    head, rows = bitmap(*how, **more)
    return struct.pack("<2s8xI", b"BM", 14 + len(head)) + head + rows


def ico(pixels, mask, stated_bits=32):
    head, rows = bitmap(pixels[::-1, :, [2, 1, 0, 3]], 32, height=6)
    mask_rows = bitmap(np.packbits(mask[::-1], axis=1), 1)[1]
    icon = head + rows + mask_rows
    return struct.pack("<3H4B2H2I", 0, 1, 1, 5, 3, 0, 0, 1, stated_bits, len(icon), 22) + icon


def tga(kind, depth, alpha_bits, data, map_depth=0, colours=0):
    fields = (0, bool(colours), kind, 0, colours, map_depth, 0, 0, 5, 3, depth, alpha_bits)
    return struct.pack("<BBBHHB4HBB", *fields) + data


@pytest.mark.parametrize(
    ("picture", "how"),
    [
        (CUT_OUT, "-define bmp:subtype=ARGB1555 out.bmp"),
        (CUT_OUT, "-define bmp:subtype=ARGB4444 out.bmp"),
        (CUT_OUT, "out.bmp"),
        (CUT_OUT, "out.xpm"),
        (CUT_OUT, "out.psd"),
        (OPAQUE, "-alpha off -type truecolor -define bmp:subtype=RGB565 out.bmp"),
        (OPAQUE, "-alpha off -type truecolor -define bmp:subtype=RGB555 out.bmp"),
        (OPAQUE, "-alpha off -type palette -compress none bmp3:out.bmp"),
        (OPAQUE, "-alpha off -type palette -compress rle bmp3:out.bmp"),
        (OPAQUE, "-alpha off -type palette bmp2:out.bmp"),
        (TWO_TONE, "-alpha off -type bilevel bmp3:out.bmp"),
        (CUT_OUT, "-type truecoloralpha out.ico"),
        (CUT_OUT, "-type palettealpha out.ico"),
        (CUT_OUT, "-type truecoloralpha out.pcx"),
        (OPAQUE, "-alpha off -type truecolor out.pcx"),
        (OPAQUE, "-alpha off -type palette out.pcx"),
        (OPAQUE, "-alpha off -type palette -compress none out.pcx"),
        (CUT_OUT, "-type truecoloralpha -orient top-left -compress rle out.tga"),
        (CUT_OUT, "-type truecoloralpha -orient top-left -depth 5 out.tga"),
        (OPAQUE, "-alpha off -type truecolor -orient top-left -depth 5 out.tga"),
        (OPAQUE, "-alpha off -type palette -orient top-left -depth 5 out.tga"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_imagemagick_s_files_give_its_input_back(picture, how, tmp_path):
    Image.fromarray(picture).save(tmp_path / "in.png")
    assert np.array_equal(still(written_by(f"magick in.png +dither {how}", tmp_path)), picture)


@pytest.mark.parametrize(("length", "compression"), [(56, 3), (108, 3), (124, 3), (40, 6)])
@pytest.mark.parametrize(
    ("bits", "masks"),
    [
        (16, (0x7C00, 0x03E0, 0x001F, 0x8000)),
        (16, (0xF000, 0x0F00, 0x00F0, 0x000F)),
        (32, (0x3FF00000, 0x000FFC00, 0x000003FF, 0xC0000000)),
    ],
)
def test_a_bmp_s_masks_say_where_its_alpha_is(bits, masks, length, compression):
    for picture, shown in (CUT_OUT, CUT_OUT), (UNUSED, OPAQUE):
        rows = words(picture, masks).astype(f"<u{bits // 8}")
        data = bmp(rows, bits, length, compression, struct.pack("<4I", *masks))
        assert np.array_equal(still(data), shown)
        assert np.array_equal(still(data[:22] + struct.pack("<i", -3) + data[26:]), shown[::-1])


def test_a_16_bit_bmp_with_no_masks_has_no_alpha():
    rows = words(OPAQUE, (0x7C00, 0x03E0, 0x001F, 0)).astype("<u2")
    rows[0, 0] |= 0x8000
    assert np.array_equal(still(bmp(rows, 16)), OPAQUE)


def test_an_8_bit_bmp_in_black_and_white_is_not_taken_for_one_bit():
    data = bmp(TWO_TONE[::-1, :, 0] // 255, 8, extra=b"\0\0\0\0\xff\xff\xff\0", colours=2)
    assert np.array_equal(still(data), TWO_TONE)
    assert decode(data).palette.tolist() == draw("#.")[0].tolist()


@pytest.mark.parametrize(
    ("kind", "how"),
    [
        ("BMP", {}),
        ("TGA", {}),
        ("TGA", {"compression": "tga_rle"}),
        ("ICO", {"sizes": [(5, 3)], "bitmap_format": "bmp"}),
        ("ICO", {"sizes": [(5, 3)], "bitmap_format": "png"}),
    ],
)
def test_alpha_that_is_zero_everywhere_is_unused(kind, how):
    data = saved(UNUSED, kind, **how)
    for source in data, Image.open(io.BytesIO(data)):
        assert np.array_equal(still(source), OPAQUE)


def test_a_blank_tga_is_clear_if_it_declares_alpha_and_black_if_not():
    assert not still(tga(2, 32, 8, bytes(60))).any()
    assert np.array_equal(still(tga(2, 32, 0, bytes(60))), draw("##### ##### #####"))


@pytest.mark.parametrize("stated_bits", [32, 0])
def test_an_icon_s_mask_counts_only_where_it_has_no_alpha(stated_bits):
    mask = CUT_OUT[..., 3] == 0
    assert np.array_equal(still(ico(UNUSED, mask, stated_bits)), CUT_OUT)
    assert np.array_equal(still(ico(CUT_OUT, ~mask, stated_bits)), CUT_OUT)
    with pytest.raises(InputError, match="cut off"):
        decode(ico(UNUSED, mask)[:-1])


def test_an_icon_is_held_to_the_limit_by_its_own_size_not_by_the_directory_s():
    with pytest.raises(LimitError, match="limit"):
        decode(ico(UNUSED, UNUSED[..., 3]).replace(b"\5\0\0\0\6\0\0\0", b"\0\0\1\0\0\0\1\0"))


@pytest.mark.parametrize(
    ("depth", "alpha_bits", "picture", "shown"),
    [
        (16, 1, CUT_OUT, CUT_OUT),
        (16, 1, OPAQUE, OPAQUE),
        (16, 1, UNUSED, OPAQUE),
        (16, 0, OPAQUE, OPAQUE),
        (16, 0, UNUSED, OPAQUE),
        (15, 0, UNUSED, OPAQUE),
    ],
)
def test_the_top_bit_of_a_16_bit_tga_means_opaque(depth, alpha_bits, picture, shown):
    colours = words(picture, (0x7C00, 0x03E0, 0x001F, 0x8000)).astype("<u2").tobytes()
    assert np.array_equal(still(tga(2, depth, alpha_bits, colours)), shown)
    mapped = tga(1, 8, alpha_bits, colours + bytes(range(15)), depth, 15)
    assert np.array_equal(still(mapped), shown)
    assert decode(mapped).palette[:, 3].tolist() == shown[::-1, :, 3].ravel().tolist()


def test_a_pcx_that_has_lost_any_of_its_palette_is_refused():
    image = Image.fromarray(OPAQUE).convert("RGB").quantize()
    # Each byte of the rows is the mark that a palette starts with.
    image.putdata([12] * 15)
    data = saved(image, "PCX")
    for lost in 1, 2, 3, 768, 769:
        with pytest.raises(InputError, match="palette is missing or incomplete"):
            decode(data[:-lost])


def test_a_pcx_may_be_padded_round_its_palette():
    data = saved(Image.fromarray(OPAQUE).convert("RGB").quantize(), "PCX")
    for padded in data + b"\x1a" * 9, data[:-769] + bytes(3) + data[-769:]:
        assert np.array_equal(still(padded), OPAQUE)


@pytest.mark.parametrize(("bits", "planes"), [(1, 1), (2, 1), (4, 1), (1, 2), (1, 3), (1, 4)])
def test_a_pcx_of_few_colours_takes_them_from_its_header(bits, planes):
    indices = np.arange(15, dtype=np.uint8).reshape(3, 5) % (1 << bits * planes)
    colours = np.arange(48, dtype=np.uint8).reshape(16, 3)
    samples = indices[:, None] >> np.arange(planes, dtype=np.uint8)[:, None]
    digits = np.unpackbits(samples[..., None], axis=3)[..., -bits:]
    rows = np.packbits(digits.reshape(3, planes, -1), axis=2)
    fields = (10, 5, 1, bits, 0, 0, 4, 2, colours.tobytes(), planes, rows.shape[2])
    runs = b"".join(bytes([0xC1, value]) for value in rows.flat)
    data = struct.pack("<4B4H4x48sxBH60x", *fields) + runs
    assert np.array_equal(still(data)[..., :3], colours[indices])


@pytest.mark.parametrize("mode", ["1", "L", "RGB"])
@pytest.mark.parametrize("width", [2, 7, 200])
def test_a_pcx_s_runs_and_high_bytes_are_unpacked(mode, width):
    levels = np.random.default_rng(0).choice([0, 191, 192, 255], (9, width, 3)).astype(np.uint8)
    levels[3:5] = 193
    image = Image.fromarray(levels).convert(mode)
    assert np.array_equal(decode(saved(image, "PCX")).frames[0], image.convert("RGBA"))


def test_a_cursor_keeps_its_mask_as_an_icon_does():
    data = b"\0\0\2" + ico(UNUSED, CUT_OUT[..., 3] == 0)[3:]
    for source in data, Image.open(io.BytesIO(data)):
        assert np.array_equal(still(source), CUT_OUT)
