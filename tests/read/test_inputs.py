"""From file to SVG: the way that a picture was stored, keyed or enlarged leaves no trace."""

import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import depixel
from support.commands import size_of
from support.image_files import enlarged, png, saved, sprite, still, svg_from
from support.sprites import DATA, draw, needs_data

REAL = DATA / "real"


def drawing(svg):
    """The SVG without the size that it is shown at."""
    return re.sub(r' (width|height)="[^"]*"', "", svg, count=2)


def rendered(source, scale=8, **options):
    height, width = still(source).shape[:2]
    return np.asarray(
        depixel.rasterize(svg_from(source, **options), (width * scale, height * scale))
    )


def test_the_same_picture_saved_another_way_gives_the_same_svg():
    picture = sprite(0, clear=False)
    files = [saved(picture, kind, "RGB") for kind in ("PNG", "GIF", "BMP", "PCX", "TGA", "TIFF")]
    files.append(saved(picture, "WEBP", lossless=True))
    assert {svg_from(file) for file in files} == {svg_from(picture)}


def test_a_dot_on_hidden_magenta_has_no_fringe():
    dot = draw("___ _g_ ___")
    hidden = np.where(dot[..., 3:], dot, np.array([255, 0, 255, 0], np.uint8))
    assert svg_from(saved(hidden, "PNG")) == svg_from(dot)
    pixels = rendered(saved(hidden, "PNG"))
    assert np.abs(pixels[pixels[..., 3] > 32][:, :3].astype(int) - dot[1, 1, :3]).max() <= 4


def test_a_palette_png_with_trns_keeps_its_partial_alpha():
    chunks = [(b"PLTE", bytes([9, 9, 9, 40, 60, 220])), (b"tRNS", bytes([0, 128]))]
    rows = [bytes(5), *[bytes([0, 1, 1, 1, 0])] * 3, bytes(5)]
    pixels = rendered(png(5, 5, 8, 3, rows, chunks))
    assert pixels[0, 0, 3] == 0
    assert pixels[20, 20].tolist() == pytest.approx([40, 60, 220, 128], abs=2)


def test_a_16_bit_grey_ramp_comes_out_as_a_ramp():
    levels = np.arange(8, dtype=np.uint16) * 36
    pixels = rendered(saved(np.tile(levels * 257, (4, 1)), "PNG"))
    assert pixels[12, 4::8, 0].tolist() == levels.tolist()


@pytest.mark.parametrize("factor", [2, 3.5])
def test_an_enlargement_gives_the_drawing_of_its_art(factor):
    assert drawing(svg_from(enlarged(sprite(2), factor))) == drawing(svg_from(sprite(2)))


def test_an_enlargement_off_the_corner_is_announced_and_keeps_its_size_and_place(run):
    large = enlarged(sprite(0, clear=False), 4)[3:, 1:]
    Path("a.png").write_bytes(saved(large, "PNG"))
    status, lines = run("a.png", "-o", "b.png", "--upscale", 1, "--curves", "pixels")
    assert status == 0
    assert sum("a.png" in line and "enlarged 4×" in line for line in lines) == 1
    assert size_of("b.png") == large.shape[1::-1]
    assert np.array_equal(still("b.png", grid=1), large)


@needs_data
@pytest.mark.parametrize(
    ("name", "native"),
    [
        ("derived/orc_8x.png", "sprites/outlined_orc.png"),
        ("derived/orc_3.5x.png", "sprites/outlined_orc.png"),
        ("enlarged/platformer_3x.png", "derived/scene_platformer_native.png"),
    ],
)
def test_real_enlargements_give_the_drawings_of_their_art(name, native):
    assert np.array_equal(still(REAL / name), still(REAL / native))
    large, small = (svg_from(REAL / file, curves="plain") for file in (name, native))
    assert drawing(large) == drawing(small)


@needs_data
def test_a_keyed_sheet_gives_the_svg_of_its_alpha_twin():
    keyed = svg_from(REAL / "derived/holiday_magenta.pcx", key="magenta")
    assert keyed == svg_from(REAL / "colourkey/holiday_alpha_twin.png")


def test_an_enlargement_whose_sides_were_rounded_apart_fills_its_page():
    art = sprite(0, clear=False)[:7]
    size = round(art.shape[1] * 2.5), 18
    svg = svg_from(Image.fromarray(art).resize(size, Image.Resampling.NEAREST), grid=2.5)
    assert f'viewBox="0 0 {art.shape[1]} 7"' in svg
    assert np.asarray(depixel.rasterize(svg))[..., 3].min() == 255
    assert "preserveAspectRatio" not in svg_from(enlarged(art, 3), grid=3)
