"""Whatever gets no warning is drawn as Chromium draws it, by Cairo and by the fallback."""

import base64
import functools
import io

import numpy as np
import pytest
from PIL import Image

from depixel.write.raster import draw, known
from depixel.write.raster.known import doubts
from support.renderers import difference, in_chromium, in_depixel
from support.samples import FACE, svg_of

SIZE = (96, 96)
SQUARE = '<path fill="red" d="M0 0H8V8H0Z"/>'
ZIGZAG = 'd="M1 6L3 2L5 6L7 2" fill="none" stroke="blue"'
STOPS = '<stop stop-color="red"/><stop offset="90%" stop-color="#00f" stop-opacity=".5"/>'


def embedded():
    file = io.BytesIO()
    Image.frombytes("RGB", (2, 1), b"\xff\0\0\0\0\xff").save(file, "png")
    return "data:image/png;base64," + base64.b64encode(file.getvalue()).decode()


def svg(body, root=""):
    spaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    view = "" if "viewBox" in root else 'viewBox="0 0 8 8"'
    return f'<svg {spaces} {view} width="96" height="96" {root}>\n{body}\n</svg>'


RIGHT = [
    # Paths and shapes
    '<path d="m1 1 5 0 1 5-3-1zm1 5h2v1.5H2z"/>',
    '<path d="M1+1L+7+1e0 .4e1.7e1" stroke="red" stroke-width=".5"/>',
    '<path d="M0 4Q1 0 2 4T4 4t2 0 2 0V8H0"/>',
    '<path d="M1 4C1 0 4 0 4 4S7 8 7 4s-1-4-3-3c-1 0-2-1-3 0z"/>',
    '<path d="M1 4a3 3 0 1 1 3 3z"/>',
    '<path d="M1 2a2 1 30 003 1A1 2-20 1 0 6 6a0 1 0 0 0-2 1 3 2 0 0 1-3-1" stroke="red"/>',
    '<path d="M1 1H4V4zl0 6h6z"/>',
    '<path fill-rule="evenodd" d="M1 1H7V7H1ZM3 3H5V5H3Z"/><path d="M0 0H8V1H0ZM2 0H5V1H2Z"/>',
    '<rect x="1" y="10%" width="1.5mm" height="6" rx="3" ry="2" stroke="red"/>',
    '<rect width="7" height="5" ry="9"/><rect y="6" width="100%" height="1pt" rx="0"/>',
    '<circle cx="50%" cy="3" r="2"/><ellipse cx="4" cy="6" rx="3" ry="1" fill="red"/>',
    '<line x1="1" y1="1" x2="7" y2="3" stroke="red"/><polygon points="1,4+7,4 4 7"/>',
    '<polyline points="1,1 7,1 4,7" fill="none" stroke="red"/>',
    # Paint
    '<path d="M0 0H4V8H0Z" fill="hsl(120, 60%, 40%)"/><circle r="4" cx="8" fill="#f008"/>',
    '<rect width="8" height="4" fill="rgb(10 200 30 / 50%)"/><circle r="3" fill="#10203080"/>',
    '<rect width="8" height="4" fill="hwb(30 10% 20%)" fill-opacity="50%"/>',
    '<rect width="8" height="4" fill="Tomato"/><circle r="3" fill="transparent"/>',
    '<g fill="currentColor" color="red"><circle r="4"/><circle cx="8" r="4" color="blue"/></g>',
    '<defs><circle id="a" r="4" color="red"/></defs><use href="#a" fill="currentColor"/>',
    '<g fill="red"><circle r="4" fill="inherit" stroke="currentcolor"/></g>',
    '<rect x="2" y="2" width="4" height="4" stroke="blue" stroke-width="2" opacity=".5"/>',
    f'<g opacity=".5">{SQUARE}<circle cx="4" cy="4" r="3"/></g>',
    '<circle cx="4" cy="4" r="2" fill="red" stroke="blue" stroke-width="2" paint-order="stroke"/>',
    '<circle cx="4" cy="4" r="2" fill="red" stroke="blue" stroke-opacity=".5"/>',
    # Strokes
    f'<path {ZIGZAG} stroke-linecap="round" stroke-linejoin="round"/>',
    f'<path {ZIGZAG} stroke-linecap="square" stroke-linejoin="bevel"/>',
    f'<path {ZIGZAG} stroke-miterlimit="2"/>',
    f'<path {ZIGZAG} stroke-dasharray="1, .5 2" stroke-dashoffset=".3"/>',
    '<g stroke-dasharray="1" stroke-linecap="round" stroke-linejoin="round">'
    f'<path {ZIGZAG} stroke-dasharray="none" stroke-linecap="butt" stroke-linejoin="miter"/></g>',
    # Structure
    '<g transform="translate(4)"><path transform="rotate(45)" d="M1 1H5V3H1Z"/></g>',
    '<circle r="2" transform="matrix(1 0 0 1 4 4) skewX(20),scale(1,.5) rotate(9 1 1) skewY(5)"/>',
    f'<path visibility="hidden" d="M0 0H8V8Z"/><g style="display:none">{SQUARE}<text/></g>',
    '<g visibility="hidden"><circle r="5"/><circle cx="8" r="3" visibility="visible"/></g>',
    '<defs><path id="a" d="M0 0H3V3Z"/></defs><use href="#a" x="1" y="4" fill="red"/>'
    '<use xlink:href="#a" transform="scale(2)" opacity=".5"/><use href="#absent"/>',
    '<defs><path id="a" d="M1 1H7L4 7Z"/></defs><clipPath id="c" clipPathUnits="userSpaceOnUse">'
    f'<use href="#a" x="1"/></clipPath><g clip-path="url(#c)">{SQUARE}</g>',
    '<clipPath id="c" transform="scale(2)"><rect width="2" height="2" rx="1"/></clipPath>'
    f'<defs><g id="g">{SQUARE}</g></defs><use href="#g" x="3" y="2" clip-path="url(\'#c\')"/>',
    f'<a href="elsewhere.html"><title>A</title>{SQUARE}</a><filter id="unused"/>',
    f'<n:note xmlns:n="urn:notes">{SQUARE}</n:note><circle r="5"/>',
    # Gradients and images
    f'<linearGradient id="g">{STOPS}</linearGradient><path fill="url(#g)" d="M4 1Q-4 4 4 7H6Z"/>',
    f'<linearGradient id="s">{STOPS}</linearGradient><linearGradient id="g" xlink:href="#s" x1="1"'
    ' y1="1" x2="3" y2="2" gradientUnits="userSpaceOnUse" gradientTransform="rotate(20)"'
    ' spreadMethod="reflect"/><g fill="url(#g)"><circle r="5"/><circle cx="8" cy="8" r="5"/></g>',
    f'<radialGradient id="g" cx=".4" r=".6" fx=".3" fy=".3" gradientTransform="scale(1 .8)">'
    f'{STOPS}</radialGradient><circle cx="4" cy="4" r="3" fill="url(#g)" stroke="url(#g)"/>',
    f'<image x="1" y="1" width="6" height="6" opacity=".5" href="{embedded()}"'
    ' style="image-rendering:pixelated"/>',
    f'<image width="6" height="6" href="{embedded()}" image-rendering="optimizeSpeed"'
    ' preserveAspectRatio="xMinYMin slice"/>',
    # CSS
    "<style>#b{fill:red} .a{fill:#0f0;stroke:red!important} g>*{fill:blue} :hover{fill:red}</style>"
    '<g><path class="a" fill="#000" style="stroke:blue; /* no */ OPACITY:.5" d="M1 1H7L4 7Z"/></g>',
    '<circle r="6" style="font-variation-settings:normal;-inkscape-font-specification:Sans;'
    "-inkscape-stroke:none;mix-blend-mode:normal;isolation:auto;vector-effect:none;marker:none;marker-start:none;"
    "marker-mid:none;marker-end:none;filter:none;mask:none;clip-rule:evenodd;display:inline;"
    'color-interpolation:sRGB;paint-order:markers fill stroke;stop-color:#000000"/>',
]
DOCUMENTS = [
    *map(svg, RIGHT),
    svg(SQUARE, 'style="height:auto;max-width:100%;display:block"'),
    svg("<style>svg{width:100%;height:auto}</style>" + SQUARE, 'x="5px" opacity=".5"'),
    svg('<rect width="50%" height="50%"/>', 'viewBox="-1 -1 8 4" preserveAspectRatio="xMinYMax"'),
]


@functools.cache
def in_browser():
    return in_chromium(DOCUMENTS, [SIZE] * len(DOCUMENTS))


@pytest.fixture(params=["cairo", "resvg"])
def renderer(request, monkeypatch):
    monkeypatch.setattr(draw, "has_cairo", lambda: request.param == "cairo")
    return lambda text, size=SIZE: in_depixel([text], [size])[0]


@pytest.mark.parametrize("number", range(len(DOCUMENTS)))
def test_what_is_known_gets_no_warning_and_is_drawn_as_in_a_browser(renderer, number):
    text = DOCUMENTS[number]
    assert doubts(text) == []
    differences = difference(renderer(text), in_browser()[number])
    assert differences.mean() < 1.5, text
    assert differences.max() < 100, text


def test_every_entry_of_the_tables_has_a_case():
    names = {*known._PROPERTIES, *known._ELEMENTS, *known._ROOT}.union(*known._ELEMENTS.values())
    assert {name for name in names if name not in "".join(DOCUMENTS)} == set()


@pytest.mark.parametrize("width", [0.004, 0.02])
def test_a_stroke_that_is_thinner_than_a_sample_is_faint_but_whole(renderer, width):
    line = f'<path d="M0 1.01H8M0 3L8 7" stroke="#000" fill="none" stroke-width="{width}"/>'
    alpha = renderer(svg(line))[..., 3] / 255
    for ink in alpha[:24].sum(axis=0), alpha[24:].sum(axis=0):
        assert 0.4 < ink[2:-2].min() / (12 * width) <= ink.max() / (12 * width) < 1.8


def test_a_step_with_no_number_from_the_first_release_is_passed_over(renderer):
    whole, faulty = (svg(f'<path d="M1 1h6{h}v6{h}h-6{h}Z"/>') for h in ("", "h"))
    assert np.array_equal(renderer(faulty), renderer(whole))
    assert doubts(faulty) == []


@pytest.mark.parametrize(
    ("body", "named"),
    [
        ("<text>a</text>", "<text>"),
        ("<blink/>", "<blink>"),
        ('<svg width="4" height="4"/>', "<svg>"),
        ('<symbol id="a"/><use href="#a"/>', "<symbol>"),
        ('<pattern id="a"/><g fill="url(#a)"/>', "<pattern>"),
        ('<g><animateTransform attributeName="transform"/></g>', "<animateTransform>"),
        ('<g style="mix-blend-mode:multiply"/>', 'mix-blend-mode="multiply"'),
        ("<style>g{filter:blur(1px)}</style><g/>", "filter"),
        ('<g mask="url(#m)"/>', "mask"),
        ('<path marker-end="url(#m)"/>', "marker-end"),
        ('<g transform-origin="center"/>', "transform-origin"),
        ('<g vector-effect="non-scaling-stroke"/>', "vector-effect"),
        ('<g style="-inkscape-stroke:hairline"/>', "hairline"),
        ('<g style="transform:rotate(9deg)"/>', "transform"),
        ('<circle style="r:3px"/>', "r: 3px"),
        ('<g fill="oklch(60% .2 30)"/>', "oklch"),
        ('<g style="--a:red;fill:var(--a)"/>', "var(--a)"),
        ('<g stroke="context-stroke"/>', "context-stroke"),
        ('<g stroke-width="1em"/>', "1em"),
        ('<g style="never-heard-of:1"/>', "never-heard-of"),
        ("<style>@media screen{g{fill:red}}</style>", "@media"),
        ("<style>g{g{fill:red}}</style><g/>", "nested"),
        ('<image href="a.png" width="1" height="1" image-rendering="optimizeSpeed"/>', "a.png"),
        (f'<image href="{embedded()}" width="8" height="8"/>', "smoothed <image>"),
        ('<path d="M1 1H7V7L2oops"/>', "path data"),
        ('<polygon points="1 1 2"/>', "points"),
        ('<g stroke-dasharray="0.0 1"/>', "stroke-dasharray"),
        (
            '<clipPath id="c"><rect transform="scale(0)"/></clipPath><g clip-path="url(#c)"/>',
            "scale",
        ),
        ('<ellipse rx="2"/>', "<ellipse>"),
        (f'<clipPath id="c">{SQUARE}{SQUARE}</clipPath><g clip-path="url(#c)"/>', "<clipPath>"),
        (
            f'<clipPath id="c" clip-rule="evenodd">{SQUARE}</clipPath><g clip-path="url(#c)"/>',
            "clip-rule",
        ),
    ],
)
def test_anything_else_is_named_once_with_its_line(body, named):
    warnings = doubts(svg(f"{body}\n{body}"))
    assert len(set(warnings)) == len(warnings) > 0
    assert all(warning.startswith("line 2: ") for warning in warnings)
    assert any(named in warning for warning in warnings)


def test_the_fallback_draws_a_result_as_cairo_does_and_its_tiles_do_not_show(monkeypatch):
    text, size = svg_of(FACE, shading="smooth"), (192, 192)
    (by_cairo,) = in_depixel([text], [size])
    monkeypatch.setattr(draw, "has_cairo", lambda: False)
    monkeypatch.setattr(draw, "_FALLBACK_TILE", 50)
    (by_resvg,) = in_depixel([text], [size])
    assert difference(by_cairo, by_resvg).mean() < 0.5
    assert (by_resvg[48:144, 48:144, 3] == 255).all()
