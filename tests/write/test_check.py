import gzip

import pytest

from depixel.write.check import check

XMLNS = 'xmlns="http://www.w3.org/2000/svg"'
ROOT = f'{XMLNS} viewBox="0 0 8 8" width="80mm" height="80mm"'
OTHERS = (
    'xmlns:xlink="http://www.w3.org/1999/xlink"'
    ' xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape"'
)


def svg(body="", root=ROOT, prolog=""):
    """A file whose body starts on the line after the root's."""
    return f"{prolog}<svg {root} {OTHERS}>\n{body}\n</svg>".encode()


def only(breaches):
    assert len(breaches) == 1, breaches
    return f"{breaches[0].line}: {breaches[0].message}"


@pytest.mark.parametrize(
    "body",
    [
        '<g inkscape:groupmode="layer" inkscape:label="url(a.png)"><path d="M0 0H8V8Z"/></g>',
        '<clipPath id="c"><use xlink:href="#a"/></clipPath><g clip-path="url( \'#c\' )"/>',
        '<use href="#a" fill-opacity=".5" filter="none" style="filter: none"/>',
        '<g><animate attributeName="display" values="inline;none" dur="1s"/></g>',
        '<set attributeName="href" to="#a"/>',
        "<!-- <script/> <!ENTITY a 'b'> --><style>/* url(a.png) */ .filter:hover{fill:red}</style>",
    ],
)
def test_shapes_layers_clips_copies_and_animation_are_accepted(body):
    assert check(svg(body), canvas=8) == []


@pytest.mark.parametrize(
    ("body", "named"),
    [
        ("<text><tspan>a</tspan></text>", "<text>"),
        *[
            (f"<g><{name}/></g>", f"<{name}>")
            for name in (
                *("image", "foreignObject", "script", "meshgradient"),
                *("filter", "title", "desc", "metadata"),
            )
        ],
        ('<s:script xmlns:s="http://www.w3.org/2000/svg"/>', "script"),
        ('<iframe xmlns="http://www.w3.org/1999/xhtml"/>', "HTML"),
        ('<g onclick="go()"/>', "onclick"),
        ('<set attributeName="onclick" to="go()"/>', "onclick"),
        ('<use href="other.svg#a"/>', 'outside reference to "other.svg#a"'),
        ('<use xlink:href="other.svg#a"/>', "outside reference"),
        ('<a href="javascript:go()"/>', "outside reference"),
        ('<use href="data:image/svg+xml,a"/>', "embedded file"),
        ('<animate attributeName="href" values="#a;other.svg"/>', "other.svg"),
        ('<g fill="url(other.svg#a)"/>', "other.svg"),
        ("<g style=\"fill:URL( 'other.svg#a')\"/>", "other.svg"),
        ('<g style="fill:\\75rl(other.svg#a)"/>', "other.svg"),
        ('<style>@import "other.css";</style>', "other.css"),
        ("<style>@import url(other.css);</style>", "other.css"),
        ('<g filter="blur(2px)"/>', "filter"),
        ('<g style="fill:red;filter:blur(2px)"/>', "filter"),
        ('<g style="background:linear-gradient(red,blue)"/>', "gradient"),
        ("<g></path>", "not valid XML"),
        ("&nbsp;", "nbsp"),
    ],
)
def test_a_breach_is_named_once_with_its_line(body, named):
    said = only(check(svg(body)))
    assert said.startswith("2: ")
    assert named in said


@pytest.mark.parametrize("name", ["linearGradient", "radialGradient"])
def test_a_gradient_is_refused_only_where_the_file_must_be_flat(name):
    data = svg(f'<{name} id="a"><stop stop-color="red"/></{name}><path fill="url(#a)"/>')
    assert check(data) == []
    assert only(check(data, flat=True)) == f"2: <{name}>: gradients are not allowed; use flat fills"


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        (XMLNS, "", "no xmlns"),
        ("2000/svg", "2000/SVG", "xmlns is"),
        ('viewBox="0 0 8 8"', "", "no viewBox"),
        ("0 0 8 8", "0 0 8", "viewBox is"),
        ("0 0 8 8", "0 0 8 -8", "viewBox is"),
        ('width="80mm"', "", "no width"),
        ('height="80mm"', 'height="100%"', "height is"),
    ],
)
def test_the_root_must_state_its_namespace_and_size(old, new, named):
    assert named in only(check(svg(root=ROOT.replace(old, new))))


@pytest.mark.parametrize(
    ("prolog", "named"),
    [
        ('<?xml-stylesheet href="a.css"?>', "2: not standalone"),
        ('<!DOCTYPE svg SYSTEM "a.dtd">', "1: not standalone"),
        ('<!DOCTYPE svg [<!ATTLIST svg onload CDATA "go()">]>', "1: not standalone"),
        ('<!DOCTYPE svg [<!ENTITY a "b">]>', "1: entities"),
    ],
)
def test_the_prolog_may_bring_nothing_in(prolog, named):
    assert only(check(svg(prolog=f'<?xml version="1.0"?>\n{prolog}'))).startswith(named)


def test_a_prolog_that_brings_nothing_in_is_accepted():
    assert check(svg(prolog='<?xml version="1.0" standalone="no"?><!DOCTYPE svg>')) == []


def test_a_dtd_is_not_read(tmp_path):
    (tmp_path / "a.dtd").write_text('<!ENTITY a "<script/>">')
    data = svg("&a;", prolog=f'<!DOCTYPE svg SYSTEM "{(tmp_path / "a.dtd").as_uri()}">')
    assert only(check(data)) == "2: &a; is not defined in the file"


@pytest.mark.parametrize(
    "save",
    [
        lambda data: data,
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: data.decode().encode("utf-16"),
        gzip.compress,
    ],
)
def test_lines_are_those_of_the_tags_end_and_of_the_rule(save):
    body = '<image\n id=">"\n href="a.png"\n/><style\n>\na{}\nb{fill:url(b.svg)}\n</style>'
    assert [breach.line for breach in check(save(svg(body)))] == [5, 5, 8]


def test_the_size_limit_is_inclusive():
    data = svg().ljust(300_000)
    assert check(data) == []
    assert "300 KB" in only(check(data + b" "))
    assert check(data + b" ", max_kb=301) == []


def test_a_canvas_must_be_that_exact_square():
    assert '"0 0 512 512"' in only(check(svg(), canvas=512))
    assert "square" in only(check(svg(root=ROOT.replace('t="80', 't="40')), canvas=8))


def test_a_message_is_one_short_line_whatever_the_file_holds():
    said = only(check(svg(f'<use href="a&#10;&#155;{"b" * 500}"/>')))
    assert said.isprintable()
    assert len(said) < 100
