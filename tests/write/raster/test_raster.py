import gzip
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from depixel.errors import InputError, OutputError
from depixel.options import Options
from depixel.write.raster import bleed, recording
from depixel.write.raster import draw as raster
from depixel.write.raster.document import natural_size
from depixel.write.raster.draw import rasterize
from support.commands import in_process
from support.renderers import difference
from support.samples import FACE, svg_from, svg_of
from support.sprites import random_picture
from support.tracing import trace

RED, BLUE = [255, 0, 0, 255], [0, 0, 255, 255]
SQUARE = '<path fill="#ff0000" d="M0 0H8V8H0Z"/>'


def svg(body="", root='viewBox="0 0 8 8"'):
    return f'<svg xmlns="http://www.w3.org/2000/svg" {root}>{body}</svg>'


def pixels(text, size=(8, 8)):
    return np.asarray(rasterize(text, size))


def patchwork(seed, cells=8):
    """Curved tiles that share their edges exactly, written alternately absolute and relative."""
    rng = np.random.default_rng(seed)
    nodes = np.arange(2 * cells + 1) * 4 / cells
    x, y = np.meshgrid(nodes, nodes)
    x[:, 1:-1] += rng.uniform(-0.2, 0.2, x[:, 1:-1].shape)
    y[1:-1] += rng.uniform(-0.2, 0.2, y[1:-1].shape)
    points = np.round(x + 1j * y, 2)
    ring = np.array([[0, 0, 0, 1, 2, 2, 2, 1, 0], [0, 1, 2, 2, 2, 1, 0, 0, 0]])
    paths = []
    for row, column in np.ndindex(cells, cells):
        loop = points[ring[0] + 2 * row, ring[1] + 2 * column]
        data = f"M{loop[0].real} {loop[0].imag}"
        for start, control, end in zip(loop[::2], loop[1::2], loop[2::2], strict=False):
            letter, origin = ("q", start) if (row + column) % 2 else ("Q", 0)
            data += letter + " ".join(
                f"{p.real:.2f} {p.imag:.2f}" for p in (control - origin, end - origin)
            )
        paths.append(f'<path fill="#{rng.integers(2**24):06x}" d="{data}Z"/>')
    return "".join(paths)


def test_the_picture_is_upright_and_in_rgba_order():
    image = pixels(svg('<path fill="#102030" d="M0 0H4V2H0Z"/>'), (4, 4))
    assert image[0, :2].tolist() == [[16, 32, 48, 255]] * 2
    assert image[..., 3].sum() == 2 * 255


def test_a_pixel_is_the_mean_of_four_samples_each_way():
    image = pixels(svg('<path fill="#ff0000" d="M0 0H1.25V1.25H0Z"/>'))
    assert image[:2, :2, 3].tolist() == [[255, 64], [64, 16]]


def test_a_faint_edge_keeps_its_colour():
    image = pixels(svg('<path fill="#c86432" d="M0 0H.25V.25H0Z"/>'))
    assert image[0, 0].tolist() == [200, 100, 50, 16]


@pytest.mark.parametrize(("seed", "side"), [(0, 8), (1, 100), (2, 333), (3, 640)])
def test_regions_that_share_edges_leave_no_seam(seed, side):
    assert (pixels(svg(patchwork(seed)), (side, side))[..., 3] == 255).all()


def test_translucent_regions_that_share_edges_do_not_overlap():
    image = pixels(svg(f'<g fill-opacity=".4">{patchwork(4)}</g>'), (300, 300))
    # Cairo bridges a notch that is one sample wide, which gives a rare pixel a sixteenth more.
    assert set(image[..., 3].flat) <= {102, 108}
    assert (image[..., 3] == 102).mean() > 0.9999


def test_tiles_do_not_show(monkeypatch):
    text = svg(patchwork(5))
    whole = pixels(text, (90, 90))
    monkeypatch.setattr(raster, "_TILE", 17)
    assert np.array_equal(pixels(text, (90, 90)), whole)


def test_an_image_may_be_wider_than_a_cairo_surface():
    image = pixels(
        svg('<path fill="#ff0000" d="M0 0H9000V1H0Z"/>', 'viewBox="0 0 9000 1"'), (9000, 1)
    )
    assert (image == RED).all()


def test_a_side_past_cairos_coordinates_is_refused():
    with pytest.raises(OutputError, match="at most 2000000"):
        rasterize(svg(SQUARE), (1, 4_000_000))


def test_an_opaque_picture_fills_a_size_that_was_rounded():
    text = svg(SQUARE, 'viewBox="0 0 7 3"')
    assert (pixels(text, natural_size(text, width=100)) == RED).all()


def test_a_picture_is_centred_in_a_size_of_another_shape():
    assert pixels(svg(SQUARE), (4, 2))[0, :, 3].tolist() == [0, 255, 255, 0]


@pytest.mark.parametrize("shading", ["flat", "smooth"])
def test_a_picture_that_is_recorded_small_comes_out_the_same(monkeypatch, shading):
    text = svg_of(FACE, shading=shading)
    whole = pixels(text, (300, 300))
    monkeypatch.setattr(recording, "_LARGEST_AREA", 1000**2)
    differences = difference(pixels(text, (300, 300)), whole)
    assert differences.max() < 40
    assert differences.mean() < 0.05


def test_a_picture_of_more_than_two_billion_samples_can_be_replayed():
    """Cairo crashed on this one, so it runs in a process of its own."""
    code = """
import sys, depixel
from depixel.write.raster.document import prepared
from depixel.write.raster.recording import Recording
svg, size = depixel.to_svg(depixel.vectorize(sys.argv[1])), (50640, 54016)
print(Recording(prepared(svg, size), size, False).samples(25000, 27000, 8, 8).min() >> 24)
"""
    picture = Path(__file__).parents[3] / "input" / "television_input.png"
    result = subprocess.run([sys.executable, "-c", code, picture], capture_output=True, timeout=120)
    assert (result.returncode, result.stdout.strip()) == (0, b"255")


def test_a_tile_may_lie_in_the_hollow_of_a_clip(run):
    """Cairo crashed on this too."""
    clip = '<path d="M0 0H8V1H1V8H0Z"/>'
    body = f'<clipPath id="c">{clip}</clipPath><g clip-path="url(#c)">{SQUARE}</g>'
    Path("a.svg").write_text(svg(body))
    assert in_process("render", "a.svg", "-o", "a.png", "--width", "512").returncode == 0
    assert np.asarray(Image.open("a.png"))[..., 3].sum() == 255 * 15 * 64**2


def test_the_image_can_be_changed():
    image = rasterize(svg(SQUARE), (8, 8))
    image.load()[0, 0] = tuple(BLUE)
    assert image.getpixel((0, 0)) == tuple(BLUE)


def test_clear_pixels_beside_a_shape_carry_its_colour():
    image = pixels(svg('<circle cx="4" cy="4" r="2" fill="#fff"/>'), (64, 64))
    distance = np.hypot(*(np.mgrid[:64, :64] - 31.5))
    assert (image[distance < 19.5, :3] == 255).all()
    assert not image[distance > 17, 3].any()
    assert not image[distance > 24].any()


@pytest.mark.parametrize("seed", range(4))
def test_the_carried_colour_mirrors_and_knows_no_tiles(monkeypatch, seed):
    picture = random_picture(seed, "___rgt", 8).repeat(7, 0).repeat(7, 1)
    picture[:20, :20], picture[-1, -1] = 0, RED
    whole, turned = picture.copy(), picture[::-1].transpose(1, 0, 2).copy()
    bleed.bleed(whole)
    monkeypatch.setattr(bleed, "_TILE", 5)
    bleed.bleed(turned)
    assert np.array_equal(turned.transpose(1, 0, 2)[::-1], whole)
    assert not difference(whole, picture).any()
    assert (whole != picture).any()


def test_an_animation_gives_its_first_frame():
    animate = '<animate attributeName="display" values="none;inline" dur="1s"/>'
    second = SQUARE.replace("#ff0000", "#0000ff")
    text = svg(f'<g>{animate}{SQUARE}</g><g display="none">{animate}{second}</g>')
    assert (pixels(text) == RED).all()


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: gzip.compress(text.encode()),
        lambda text: ('<?xml version="1.0" encoding="windows-1252"?>\r\n' + text).encode("cp1252"),
        lambda text: '<?xml version="1.0" encoding="UTF-16"?>' + text,
        lambda text: text.replace(' xmlns="http://www.w3.org/2000/svg"', ""),
    ],
)
def test_the_way_a_file_was_saved_changes_nothing(save):
    assert (pixels(save(svg(f'<g id="é">{SQUARE}</g>'))) == RED).all()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (b"", "empty"),
        (b"\x89PNG\r\n", "not valid XML"),
        ("<html/>", "not an SVG"),
        (svg(SQUARE)[:-9], "line 1: not valid XML"),
        (gzip.compress(svg().encode(), mtime=0)[:-12], "cut off"),
        (b"\x1f\x8b" + bytes(20), "damaged"),
        (svg("\n<g id='é'/>").encode("cp1252"), "line 2: .*encoding"),
        (b'<?xml version="1.0" encoding="klingon"?><svg/>', "encoding: klingon"),
        ('<!DOCTYPE svg [<!ENTITY a "#ff0000">]>' + svg('<g fill="&a;"/>'), "entities"),
        (svg(root=""), "no size"),
        (svg('<g id="a"><use href="#a"/></g>'), "refers to itself"),
        (svg('<path d="M0 0Q1e999 0 1 1"/>'), "cannot draw"),
    ],
)
def test_a_broken_file_gets_one_line_with_the_cause(text, cause):
    with pytest.raises(InputError, match=cause) as raised:
        rasterize(text, (8, 8))
    assert "\n" not in str(raised.value)


@pytest.mark.parametrize(
    ("root", "asked", "size"),
    [
        ('viewBox="0 0 8 4" width="128" height="64"', {}, (128, 64)),
        ('viewBox="0 0 8 4" width="128" height="64"', {"upscale": 3}, (24, 12)),
        ('viewBox="-1,-1,8,4" width="80mm" height="40mm"', {"width": 50}, (50, 25)),
        ('viewBox="0 0 8 4" width="1in" height="12.7mm"', {}, (96, 48)),
        ('viewBox="0 0 8 4" width="100%" height="100%"', {}, (8, 4)),
        ('viewBox="0 0 8 4" height="40"', {}, (80, 40)),
        ('width="30px" height="15pt"', {"upscale": 2}, (60, 40)),
        ('viewBox="0 0 100 1"', {"width": 10}, (10, 1)),
    ],
)
def test_the_size_follows_from_the_file_and_what_is_asked(root, asked, size):
    assert natural_size(svg(root=root), **asked) == size


@pytest.mark.parametrize("seed", range(12))
def test_a_traced_opaque_picture_is_opaque_even_as_exact_cutouts(seed):
    options = Options(layout="cutout")
    scene = trace(random_picture(seed, ".,;#rRgb"), options, "extend")
    text = svg_from([scene], replace(options, upscale=5 + 3 * seed))
    assert (pixels(text, natural_size(text))[..., 3] == 255).all()
