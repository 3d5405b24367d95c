"""The formats that Pillow writes, read by ImageMagick and Chromium."""

import base64
import io
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from depixel.write.raster.files import ICON_SIDES, HardEdges, raster_file
from depixel.write.raster.signature import is_signed
from support.renderers import chromium, decoded, difference, in_depixel, program
from support.samples import FACE, GLASS, svg_of

SIZE = (45, 37)
"""Odd, since rows are padded."""

CYAN = np.array([0, 255, 255], np.uint8)


def in_magick(data, kind):
    command = [program("magick", "convert"), f"{kind}:-", "-auto-orient", "png32:-"]
    result = subprocess.run(command, input=data, capture_output=True, check=True)
    assert result.stderr == b""
    return decoded(result.stdout)


def written(picture, kind, **settings):
    """The file, its notes, and the pixels that a PNG would have."""
    svg, notes = svg_of(picture), []
    data = raster_file([svg], SIZE, kind, note=notes.append, **settings)
    return data, notes, in_depixel([svg], [SIZE])[0]


def colours_of(picture):
    return np.unique(picture.reshape(-1, 4), axis=0)


@pytest.mark.parametrize("kind", ["bmp", "tga", "tif", "qoi", "dds"])
def test_transparency_is_kept_where_the_format_has_it(kind):
    data, notes, expected = written(GLASS, kind)
    assert np.array_equal(decoded(data), expected)
    assert notes == []
    if kind != "qoi":  # which ImageMagick 6 does not read
        assert difference(in_magick(data, kind), expected).max() == 0


def test_chromium_sees_a_bmps_transparency():
    data, _, expected = written(FACE, "bmp")
    image = f'<img src="data:image/bmp;base64,{base64.b64encode(data).decode()}">'
    assert difference(chromium().pictures([image], [SIZE])[0], expected).max() < 2


@pytest.mark.parametrize(("kind", "key"), [("bmp", CYAN), ("pcx", CYAN), ("pcx", None)])
def test_clear_pixels_become_the_key_with_no_fringe(kind, key):
    data, notes, expected = written(FACE, kind, key=key)
    pixels, shown = in_magick(data, kind), expected[..., 3] >= 128
    assert Image.open(io.BytesIO(data)).mode == "RGB"
    assert (pixels[~shown, :3] == ((255, 0, 255) if key is None else key)).all()
    assert np.array_equal(pixels[shown, :3], expected[shown, :3])
    assert ["magenta" in note for note in notes] == [True] * (key is None)


def test_a_tga_has_both_the_key_and_its_alpha():
    data, _, expected = written(FACE, "tga", key=CYAN)
    assert difference(decoded(data), expected).max() == 0
    assert (decoded(data)[expected[..., 3] == 0, :3] == CYAN).all()


def test_a_jpeg_is_on_white_and_says_so():
    data, notes, expected = written(FACE, "jpg")
    on_white = Image.alpha_composite(Image.new("RGBA", SIZE, "white"), Image.fromarray(expected))
    assert difference(in_magick(data, "jpg"), on_white).mean() < 3
    assert ["on white" in note for note in notes] == [True]


@pytest.mark.parametrize("kind", ["bmp", "tga", "pcx"])
def test_hard_edges_keep_the_palette_and_the_keys_entry(kind):
    colours = colours_of(FACE)
    palette = np.vstack([[1, 2, 3, 255], [*CYAN, 0], colours[:0:-1]]).astype(np.uint8)
    hard = HardEdges(colours, palette)
    data, notes, _ = written(FACE, kind, hard=hard, key=CYAN)
    image, png = (Image.open(io.BytesIO(d)) for d in (data, written(FACE, "png", hard=hard)[0]))
    assert (image.mode, notes) == ("P", [])
    assert np.array_equal(image, png)
    assert np.array_equal(np.reshape(image.getpalette(), (-1, 3))[: len(palette)], palette[:, :3])
    assert np.array_equal(in_magick(data, kind)[..., :3], palette[np.asarray(png), :3])
    assert ["entry 1" in note for note in written(FACE, kind, hard=hard)[1]] == [True] * (
        kind != "tga"
    )


def test_translucent_colours_are_not_forced_into_a_palette_that_has_no_alpha():
    colours = colours_of(GLASS)
    data, _, _ = written(GLASS, "bmp", hard=HardEdges(colours, colours))
    assert np.array_equal(colours_of(decoded(data)), colours)


def test_an_icon_has_the_usual_sizes_each_drawn_afresh_and_centred():
    svg = '<svg viewBox="0 0 2 1"><path d="M0 0H2L1 1Z"/></svg>'
    data = raster_file([svg], (2, 1), "ico")
    icon = Image.open(io.BytesIO(data))
    assert icon.info["sizes"] == {(side, side) for side in ICON_SIDES}
    for side in 16, 48, 256:
        (expected,) = in_depixel([svg], [(side, side)])
        assert difference(icon.ico.getimage((side, side)), expected).max() == 0
    assert in_magick(data, "ico").shape == (16, 16, 4)


@pytest.mark.parametrize(("kind", "count"), [("bmp", 1), ("ico", 1), ("tif", 2)])
def test_a_format_without_animation_says_that_it_has_the_first_frame(kind, count):
    notes, svgs = [], [svg_of(FACE), svg_of(GLASS)]
    data = raster_file(svgs, SIZE, kind, [50, 50], note=notes.append)
    assert getattr(Image.open(io.BytesIO(data)), "n_frames", 1) == count
    assert ["first of the 2 frames" in note for note in notes] == [True] * (count == 1)
    assert np.array_equal(decoded(data), decoded(raster_file(svgs[:1], SIZE, kind)))


@pytest.mark.parametrize("kind", ["bmp", "tga", "pcx", "ico", "jpg", "tif", "qoi", "dds", "webp"])
def test_a_result_is_marked_until_it_is_saved_again_and_records_its_dpi_or_says_so(run, kind):
    data, notes, _ = written(FACE, kind, dpi=150)
    path = Path(f"a.{kind}")
    path.write_bytes(data)
    assert is_signed(path)
    image = Image.open(io.BytesIO(data))
    is_recorded = round(image.info.get("dpi", [0])[0]) == 150
    assert is_recorded != any("cannot record" in note for note in notes)
    image.save(path)
    assert not is_signed(path)
