"""Cairo draws what depixel writes, and resvg the rest, both as Chromium does."""

import base64
import functools
import io
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from depixel.write.raster import draw, subset
from depixel.write.raster.document import natural_size, prepared
from support.renderers import difference, in_chromium, in_depixel, program, run_inkscape
from support.samples import FACE, svg_of

SIZE = (96, 96)
SQUARE = '<path fill="#ff0000" d="M0 0H8V8H0Z"/>'
ZIGZAG = 'd="M1 6L3 2L5 6L7 2" fill="none" stroke="#0000ff"'
STOPS = '<stop stop-color="#ff0000"/><stop offset=".9" stop-color="#0000ff" stop-opacity=".5"/>'
ON_PAGE = 'gradientUnits="userSpaceOnUse"'


def address_of(data, kind):
    return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"


def embedded():
    file = io.BytesIO()
    Image.frombytes("RGB", (2, 1), b"\xff\0\0\0\0\xff").save(file, "png")
    return address_of(file.getvalue(), "png")


def svg(body, root=""):
    spaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    view = "" if "viewBox" in root else 'viewBox="0 0 8 8"'
    return f'<svg {spaces} {view} width="96" height="96" {root}>\n{body}\n</svg>'


def foreign_part(text):
    return subset.foreign_part(prepared(text, SIZE))


OWN = [
    '<path d="m1 1 5 0 1 5-3-1zm1 5h2v1.5H2z"/>',
    '<path d="M1+1L+7+1e0 .4e1.7e1" stroke="#ff0000" stroke-width=".5px"/>',
    '<path d="M0 4Q1 0 2 4T4 4t2 0 2 0V8H0"/>',
    '<path d="M1 4C1 0 4 0 4 4S7 8 7 4s-1-4-3-3c-1 0-2-1-3 0z"/>',
    '<path d="M1 1H4V4zl0 6h6z"/><path d="M5 0H8V3L2oops"/><path/>',
    '<path fill-rule="evenodd" d="M1 1H7V7H1ZM3 3H5V5H3Z"/><path d="M0 0H8V1H0ZM2 0H5V1H2Z"/>',
    '<rect x="2" y="2" width="4" height="4" stroke="#0000ff" stroke-width="2" opacity=".5"/>',
    f'<g opacity=".5">{SQUARE}<ellipse cx="4" cy="4" rx="3" ry="2" fill-opacity=".7"/></g>',
    f'<path {ZIGZAG} stroke-linecap="round" stroke-linejoin="round" stroke-opacity=".5"/>',
    f'<path {ZIGZAG} stroke-linecap="square" stroke-linejoin="bevel"/>',
    f'<g stroke-linecap="round"><path {ZIGZAG} stroke-miterlimit="2" stroke-linecap="butt"/></g>',
    '<path d="M2 2l0 0M5 5Z" stroke="#000000" stroke-width="3" stroke-linecap="round"/>',
    '<g transform="translate(4)"><path transform="rotate(45)" d="M1 1H5V3H1Z"/></g>',
    '<path d="M0 0H3V3Z" transform="matrix(1,0,.2,1,4,4) scale(1 .5) rotate(9 1 1)"/>',
    f'<g style="display:none">{SQUARE}</g><g visibility="hidden">{SQUARE}'
    '<path d="M0 0H3V3Z" visibility="visible"/></g>',
    '<defs><path id="a" d="M0 0H3V3Z"/></defs><use href="#a" fill="#ff0000"/>'
    '<use xlink:href="#a" transform="scale(2)" opacity=".5"/>',
    '<clipPath id="c" clipPathUnits="userSpaceOnUse"><path d="M1 1H7L4 7Z"/></clipPath>'
    f'<g clip-path="url(#c)" transform="translate(1 0)">{SQUARE}</g>',
    f'<n:note xmlns:n="urn:notes">{SQUARE}</n:note><title>A</title><path d="M0 0H3V3Z"/>',
    f'<defs><svg id="s"><defs><linearGradient id="g">{STOPS}</linearGradient></defs></svg></defs>'
    '<rect fill="url(#g)" x="1" width="5" height="6"/>',
    f'<linearGradient id="s">{STOPS}</linearGradient><linearGradient id="g" xlink:href="#s" x1="1"'
    f' y1="1" x2="6" y2="2" {ON_PAGE} gradientTransform="rotate(20)"/>'
    '<g fill="url(#g)"><path d="M0 0H8V5Z"/><path d="M0 1V8H8Z"/></g>',
    f'<radialGradient id="g" {ON_PAGE} cx="0" cy="0" r="5" fx="1" fy="0" gradientTransform='
    f'"translate(4 5) rotate(31) scale(1 .5)">{STOPS}</radialGradient>'
    '<path fill="url(#g)" d="M0 0H8V8H0Z"/>',
    f'<radialGradient id="g">{STOPS}</radialGradient><g fill="url(#g)"><ellipse fill-opacity=".6"'
    ' cx="3" cy="4" rx="3" ry="1.2" transform="rotate(40 3 4)"/><ellipse rx="2" ry="3"/></g>',
    '<path d="M1 1H7L4 7Z" fill="#000000" style="fill:#00ff00; stroke-dasharray:none;marker:none;'
    "vector-effect:none;-inkscape-stroke:none;paint-order:normal;mix-blend-mode:normal;"
    'font-variation-settings:normal;stroke-dashoffset:0;"/>',
]
FOREIGN = {
    "<circle>": '<circle cx="4" cy="4" r="3"/>',
    "d=": '<path d="M1 4a3 3 0 1 1 3 3z"/>',
    "fill=": '<rect width="8" height="4" fill="#10203080"/>',
    "rx=": '<rect width="7" height="5" rx="2"/>',
    "<mask>": '<mask id="m"><circle r="6" fill="#888"/></mask>' + f'<g mask="url(#m)">{SQUARE}</g>',
    "<filter>": '<filter id="f" x="-1" y="-1" width="3" height="3"><feGaussianBlur'
    ' stdDeviation=".2"/></filter><rect x="2" y="2" width="4" height="4" filter="url(#f)"/>',
    "mix-blend-mode=": f'{SQUARE}<path d="M0 0H8V8Z" fill="#808000"'
    ' style="mix-blend-mode:multiply"/>',
    "paint-order=": '<path d="M2 2H6V6Z" stroke="#0000ff" stroke-width="2" paint-order="stroke"/>',
    "stroke-dasharray=": f'<path {ZIGZAG} stroke-dasharray="1 .5"/>',
    "<style>": "<style>path{fill:blue}</style>" + SQUARE,
    "<image>": f'<image width="6" height="6" href="{embedded()}"'
    ' style="image-rendering:pixelated"/>',
    "a <clipPath> that": '<clipPath id="c"><path d="M0 0H5V5H0Z"/><path d="M2 2V8H8V2Z"/>'
    f'</clipPath><g clip-path="url(#c)">{SQUARE}</g>',
    "clip-rule=": '<clipPath id="c"><path clip-rule="evenodd" d="M1 1H7V7H1ZM3 3H5V5H3Z"/>'
    f'</clipPath><g clip-path="url(#c)">{SQUARE}</g>',
    "an <ellipse> with": '<ellipse cx="4" cy="4" rx="3"/>',
    "an inner <svg>": f'<svg width="4" height="4">{SQUARE}</svg>',
    "a gradient that": f'<linearGradient id="g">{STOPS}</linearGradient>'
    '<g fill="url(#g)"><path d="M4 1Q-4 4 4 7H6Z"/></g>',
    "a <use> of nothing": f'{SQUARE}<use href="#absent"/>',
}
DOCUMENTS = [
    *map(svg, [*OWN, *FOREIGN.values()]),
    svg(SQUARE, 'viewBox="-1 -1 12 6" preserveAspectRatio="none" overflow="visible"'),
    svg(SQUARE, 'viewBox="0 0 8 16" preserveAspectRatio="xMinYMax" style="max-width:100%"'),
]


@functools.cache
def in_browser():
    return in_chromium(DOCUMENTS, [SIZE] * len(DOCUMENTS))


@pytest.fixture(params=["cairo", "resvg"])
def renderer(request, monkeypatch):
    monkeypatch.setattr(draw, "has_cairo", lambda: request.param == "cairo")
    return lambda text, size=SIZE: in_depixel([text], [size])[0]


def test_every_svg_is_drawn_as_in_a_browser(renderer):
    for text, expected in zip(DOCUMENTS, in_browser(), strict=True):
        differences = difference(renderer(text), expected)
        assert differences.mean() < 1.5, text
        assert differences.max() < 100, text


def test_what_depixel_writes_is_told_from_the_rest_which_is_named():
    assert [body for body in OWN if foreign_part(svg(body))] == []
    for name, body in FOREIGN.items():
        part = foreign_part(svg(body))
        assert (part[: len(name)], part[-10:]) == (name, " on line 2")


def test_every_entry_of_the_subset_has_a_case():
    names = {*subset._PROPERTIES, *subset._ELEMENTS}.union(*subset._ELEMENTS.values())
    assert {name for name in names if name.rpartition("}")[2] not in "".join(DOCUMENTS)} == set()


def test_a_blur_crosses_resvgs_tiles(monkeypatch):
    text = svg(FOREIGN["<filter>"].replace('x="2"', 'x="3"'))
    (whole,) = in_depixel([text], [SIZE])
    monkeypatch.setattr(draw, "_RESVG_TILE", 47)
    assert difference(in_depixel([text], [SIZE])[0], whole).max() < 3


@pytest.mark.parametrize("width", [0.004, 0.02])
@pytest.mark.parametrize("paint", ['stroke="#000000"', 'style="stroke:#000000"'])
def test_a_stroke_that_is_thinner_than_a_sample_is_faint_but_whole(renderer, width, paint):
    line = f'<path d="M0 1.01H8M0 3L8 7" {paint} fill="none" stroke-width="{width}"/>'
    alpha = renderer(svg(line))[..., 3] / 255
    for ink in alpha[:24].sum(axis=0), alpha[24:].sum(axis=0):
        assert 0.4 < ink[2:-2].min() / (12 * width) <= ink.max() / (12 * width) < 1.8


def test_a_step_with_no_number_from_the_first_release_is_passed_over(renderer):
    whole, faulty = (svg(f'<path d="M1 1h6{h}v6{h}h-6{h}Z"/>') for h in ("", "h"))
    assert np.array_equal(renderer(faulty), renderer(whole))


def test_resvg_draws_a_result_as_cairo_does_and_its_tiles_do_not_show(monkeypatch):
    text, size = svg_of(FACE, shading="smooth"), (192, 192)
    (by_cairo,) = in_depixel([text], [size])
    monkeypatch.setattr(draw, "has_cairo", lambda: False)
    monkeypatch.setattr(draw, "_RESVG_TILE", 50)
    (by_resvg,) = in_depixel([text], [size])
    assert difference(by_cairo, by_resvg).mean() < 0.5
    assert (by_resvg[48:144, 48:144, 3] == 255).all()


def test_a_result_that_was_moved_and_recoloured_in_inkscape_still_goes_to_cairo(tmp_path):
    text = svg_of(FACE, shading="smooth", size="20mm")
    (tmp_path / "a.svg").write_text(text)
    edits = "select-all:no-groups; transform-translate:1,0; transform-translate:-1,0"
    edits += "; object-set-property:opacity,1"
    run_inkscape(tmp_path, [f"file-open:a.svg; {edits}; export-filename:b.svg; export-do"])
    saved = (tmp_path / "b.svg").read_text()
    assert "namedview" in saved
    assert "opacity:1" in saved
    assert foreign_part(saved) is None
    assert natural_size(saved) == natural_size(text)
    assert difference(*in_depixel([saved, text], [SIZE] * 2)).mean() < 0.1


@pytest.mark.parametrize(
    "body",
    [
        '<image href="{name}.png" width="8" height="8"/>',
        '<image xlink:href="{name}.svg" width="8" height="8"/>',
        '<filter id="f"><feImage href="{name}.png"/></filter>'
        '<rect width="8" height="8" fill="red" filter="url(#f)"/>',
        '<use href="{name}.svg#a"/>',
        '<style>@import "{name}.css";</style><path fill="red" d="M0 0H8V8H0Z"/>',
    ],
)
def test_what_a_file_refers_to_is_not_read(run, body):
    for name in "blue", "#blue":
        Image.new("RGB", (8, 8), "blue").save(f"{name}.png")
        Path(f"{name}.svg").write_text(svg('<path id="a" fill="blue" d="M0 0H8V8H0Z"/>'))
        Path(f"{name}.css").write_text("path{fill:blue}")
    for name in "blue", "#blue", f"{Path.cwd()}/blue", f"{Path.cwd().as_uri()}/blue":
        text = svg(body.format(name=name))
        inner = svg(f'<image href="{address_of(text.encode(), "svg+xml")}" width="8" height="8"/>')
        assert not np.array(in_depixel([text, inner], [(8, 8)] * 2))[..., 2].any()


@pytest.mark.parametrize("family", ["", "sans-serif", "No Such Font"])
def test_text_is_drawn_in_some_font_that_the_machine_has(family):
    program("fc-match")
    (picture,) = in_depixel(
        [svg(f'<text y="7" font-size="8" font-family="{family}">H</text>')], [SIZE]
    )
    assert 0.05 < picture[..., 3].mean() / 255 < 0.5


def test_later_frames_are_not_drawn_at_all(renderer):
    frames = f'<g opacity=".001">{SQUARE}</g>' * 3
    assert not renderer(svg(frames)).any()
    assert "display:none" in prepared(svg(frames), SIZE)[0].get("style")
