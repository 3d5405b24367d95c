import base64
import gzip
import io
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import resvg_py
from PIL import Image

from depixel.errors import InputError, OutputError
from depixel.options import Options
from depixel.raster import draw as raster
from depixel.raster.draw import natural_size, rasterize
from depixel.svg.write import write_svg
from support.sprites import random_picture
from support.tracing import trace

RED, BLUE, CLEAR = [255, 0, 0, 255], [0, 0, 255, 255], [0, 0, 0, 0]
SQUARE = '<path fill="red" d="M0 0H8V8H0Z"/>'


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
    assert image[0].tolist() == [[16, 32, 48, 255]] * 2 + [CLEAR] * 2
    assert not image[1:].any()


def test_a_pixel_is_the_mean_of_four_samples_each_way():
    image = pixels(svg('<path fill="red" d="M0 0H1.25V1.25H0Z"/>'))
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
    image = pixels(svg('<path fill="red" d="M0 0H9000V1H0Z"/>', 'viewBox="0 0 9000 1"'), (9000, 1))
    assert (image == RED).all()


def test_an_opaque_picture_fills_a_size_that_was_rounded():
    text = svg(SQUARE, 'viewBox="0 0 7 3"')
    assert (pixels(text, natural_size(text, width=100)) == RED).all()


def test_a_picture_is_centred_in_a_size_of_another_shape():
    assert pixels(svg(SQUARE), (4, 2))[0].tolist() == [CLEAR, RED, RED, CLEAR]


@pytest.mark.parametrize(
    "body",
    [
        '<path d="m1 1 5 0 1 5-3-1zm1 5h2v1.5H2z"/>',
        '<path d="M1+1L+7+1e0 .4e1.7e1"/>',
        '<path d="M0 4Q1 0 2 4T4 4t2 0 2 0V8H0"/>',
        '<path d="M1 4C1 0 4 0 4 4S7 8 7 4s-1-4-3-3c-1 0-2-1-3 0z"/>',
        '<path d="M1 4a3 3 0 1 1 3 3z"/>',
        '<path d="M1 1H4V4zl0 6h6z"/>',
        '<path d="M1 1H7V7L2oops"/>',
        '<path fill-rule="evenodd" d="M1 1H7V7H1ZM3 3H5V5H3Z"/><path d="M0 0H8V1H0ZM2 0H5V1H2Z"/>',
        '<path style="fill:#0f0;stroke:#00f;stroke-width:.5" d="M1 1H7L4 7Z"/>',
        '<style>.a{fill:#0f0}</style><path class="a" opacity=".5" d="M1 1H7L4 7Z"/>',
        '<g transform="translate(4)"><path transform="rotate(45)" d="M1 1H5V3H1Z"/></g>',
        f'<g opacity=".5">{SQUARE}<circle cx="4" cy="4" r="3"/></g>',
        f'<path visibility="hidden" d="M0 0H8V8Z"/><g style="display:none">{SQUARE}</g>',
        '<defs><path id="a" d="M0 0H3V3Z"/></defs><use href="#a" x="1" y="4" fill="red"/>'
        '<use href="#a" transform="scale(2)" fill-opacity=".5"/><use href="#absent"/>',
        '<symbol id="a" viewBox="0 0 1 1"><path d="M0 0H1V1Z"/></symbol>'
        '<use href="#a" width="4" height="4"/>',
        '<defs><path id="a" d="M1 1H7L4 7Z"/></defs><clipPath id="c"><use href="#a"/>'
        f'<path d="M0 6H2V8H0Z"/></clipPath><g clip-path="url(#c)">{SQUARE}</g>',
        '<linearGradient id="g"><stop stop-color="red"/><stop offset="1" stop-color="blue"/>'
        '</linearGradient><path fill="url(#g)" d="M0 0H8V8H0Z"/>',
    ],
)
def test_another_renderer_draws_the_same(body):
    text = svg(body, 'viewBox="0 0 8 8" width="64" height="64"')
    theirs = Image.open(io.BytesIO(bytes(resvg_py.svg_to_bytes(svg_string=text))))
    ours = rasterize(text, (64, 64))
    difference = abs(np.asarray(ours.convert("RGBa"), int) - np.asarray(theirs.convert("RGBa")))
    assert difference.mean() < 1
    assert difference.max() < 80


def test_an_animation_gives_its_first_frame():
    animate = '<animate attributeName="display" values="none;inline" dur="1s"/>'
    second = SQUARE.replace("red", "blue")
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


@pytest.mark.skipif(not shutil.which("inkscape"), reason="Inkscape is not installed")
def test_a_file_saved_by_inkscape_gives_the_same_picture(tmp_path):
    text = svg(patchwork(6), 'viewBox="0 0 8 8" width="20mm" height="20mm"')
    (tmp_path / "a.svg").write_text(text)
    actions = "select-all;transform-translate:1,0;transform-translate:-1,0"
    command = ["inkscape", "a.svg", f"--actions={actions}", "-o", "b.svg"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    saved = (tmp_path / "b.svg").read_bytes()
    assert b"namedview" in saved
    assert natural_size(saved) == (76, 76)
    assert abs(pixels(saved, (76, 76)).astype(int) - pixels(text, (76, 76))).mean() < 0.1


@pytest.mark.parametrize(
    "body",
    [
        '<image href="{folder}/blue.png" width="8" height="8"/>',
        '<image href="{folder}/blue.svg" width="8" height="8"/>',
        '<use href="{folder}/blue.svg#a"/>',
        '<style>@import "{folder}/blue.css";</style>',
    ],
)
def test_what_a_file_refers_to_is_not_read(tmp_path, body):
    Image.new("RGB", (8, 8), "blue").save(tmp_path / "blue.png")
    (tmp_path / "blue.svg").write_text(svg('<path id="a" fill="blue" d="M0 0H8V8H0Z"/>'))
    (tmp_path / "blue.css").write_text("path{fill:blue}")
    for folder in tmp_path, tmp_path.as_uri():
        assert (pixels(svg(SQUARE + body.format(folder=folder))) == RED).all()


def test_an_embedded_image_is_drawn():
    file = io.BytesIO()
    Image.new("RGB", (8, 8), "blue").save(file, "png")
    address = "data:image/png;base64," + base64.b64encode(file.getvalue()).decode()
    assert pixels(svg(f'<image href="{address}" width="8" height="8"/>'))[4, 4].tolist() == BLUE


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (b"", "empty"),
        (b"\x89PNG\r\n", "not an SVG"),
        ("<html/>", "not an SVG"),
        (svg(SQUARE)[:-9], "line 1: not valid XML"),
        (gzip.compress(svg().encode(), mtime=0)[:-12], "cut off"),
        (b"\x1f\x8b" + bytes(20), "damaged"),
        (svg("\n<g id='é'/>").encode("cp1252"), "line 2: not valid UTF-8"),
        (b'<?xml version="1.0" encoding="klingon"?><svg/>', "unknown encoding"),
        ('<!DOCTYPE svg [<!ENTITY a "red">]>' + svg('<g fill="&a;"/>'), "entities"),
        (svg(root=""), "no size"),
        (svg('<g id="a"><use href="#a"/></g>'), "refers to itself"),
        (svg('<g opacity="much"/>'), "much"),
        (svg('<path d="M0 0Q1e999 0 1 1"/>'), "cannot draw"),
    ],
)
def test_a_broken_file_gets_one_line_with_the_cause(text, cause):
    with pytest.raises(InputError, match=cause) as raised:
        rasterize(text, (8, 8))
    assert "\n" not in str(raised.value)


def test_without_cairo_the_error_says_how_to_get_it(monkeypatch):
    class NoCairo:
        def find_spec(self, name, *_):
            if name == "cairocffi":
                raise OSError("no library called cairo was found")

    for name in "cairocffi", "depixel.raster.recording":
        monkeypatch.delitem(sys.modules, name, raising=False)
    monkeypatch.setattr(sys, "meta_path", [NoCairo(), *sys.meta_path])
    with pytest.raises(OutputError, match=r"Linux.*macOS.*Windows"):
        rasterize(svg(), (8, 8))
    assert natural_size(svg()) == (8, 8)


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
    text = write_svg([scene], replace(options, upscale=5 + 3 * seed))
    assert (pixels(text, natural_size(text))[..., 3] == 255).all()
