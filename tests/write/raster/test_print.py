"""PDFs, read by Poppler, and the resolution that a PNG records."""

import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from support.commands import FLAG, GEM, save, save_animation
from support.renderers import difference, program
from support.samples import FACE, GLASS


def poppler(name, *words):
    result = subprocess.run([program(name), *words], capture_output=True, text=True, check=True)
    assert result.stderr == ""
    return result.stdout


def page_size(path):
    found = re.search(r"Page size: +([\d.]+) x ([\d.]+)", poppler("pdfinfo", path))
    return [float(side) for side in found.groups()]


def assert_shows(pdf, png, page=1):
    with Image.open(png) as image:
        expected = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image)
    size = "-scale-to-x", str(image.width), "-scale-to-y", str(image.height)
    poppler("pdftoppm", "-png", "-singlefile", "-f", str(page), *size, pdf, "page")
    assert difference(Image.open("page.png").convert("RGBA"), expected).mean() < 2


@pytest.mark.parametrize("picture", [FACE, GLASS], ids=["face", "glass"])
@pytest.mark.parametrize("flags", ["", "--shading smooth", "--layout cutout", "--silhouette"])
def test_a_pdf_shows_the_picture_as_vectors(run, picture, flags):
    Image.fromarray(picture).save("a.png")
    assert run("a.png", "-o", "b.pdf", "-o", "b.png", "--upscale", 40, *flags.split())[0] == 0
    assert_shows("b.pdf", "b.png")
    assert poppler("pdfimages", "-list", "b.pdf").splitlines()[2:] == []


@pytest.mark.parametrize(
    ("flags", "points"),
    [("--size 80mm", [226.772, 188.976]), ("--size 3in --canvas 9", [216, 216]), ("", [72, 60])],
)
def test_the_page_has_the_stated_size_also_from_render(run, flags, points):
    save("a.png")
    run("a.png", "-o", "b.pdf", "-o", "b.svg", *flags.split())
    assert run("render", "b.svg", "-o", "c.pdf")[0] == 0
    assert page_size("b.pdf") == pytest.approx(points, abs=0.01)
    assert Path("c.pdf").read_bytes() == Path("b.pdf").read_bytes()


def test_a_pdf_holds_no_date(run):
    save("a.png")
    run("a.png", "-o", "b.pdf")
    assert "Date" not in poppler("pdfinfo", "b.pdf")


def test_an_animation_gives_a_page_for_each_frame_and_says_so(run):
    save_animation("a.png", FLAG, FLAG.replace("r", "g"), duration=100)
    assert "a page for each of the 2 frames" in "".join(
        run("a.png", "-o", "b.pdf", "--upscale", 64)[1]
    )
    run("a.png", "-o", "b.png", "--split", "--upscale", 64)
    assert_shows("b.pdf", "b_f0.png", 1)
    assert_shows("b.pdf", "b_f1.png", 2)


def test_a_png_records_its_resolution(run):
    save("a.png", GEM)
    run("a.png", "-o", "b.png", "--size", "2in", "--dpi", 300)
    run("a.png", "-o", "c.png")
    with Image.open("b.png") as image:
        assert image.size == (600, 500)
        assert np.round(image.info["dpi"], 1).tolist() == [300, 300]
    assert "dpi" not in Image.open("c.png").info


def test_the_stages_can_be_pdfs_too(run):
    save("a.png")
    run("a.png", "-o", "out", "--format", "pdf", "--debug", "stages")
    assert min(page_size("stages/a_1_graph.pdf")) > 0
    assert poppler("pdfimages", "-list", "stages/a_1_graph.pdf").splitlines()[2:] == []


def test_gradients_are_real_shadings_also_when_translucent_turned_and_clipped(run):
    stops = '<stop stop-color="#ff0000"/><stop offset="1" stop-color="#0000ff" stop-opacity="%s"/>'
    Path("a.svg").write_text(
        '<svg viewBox="0 0 8 8" width="200" height="200"><defs>'
        f'<linearGradient id="a" gradientUnits="userSpaceOnUse" x2="8" y2="3">{stops % 1}'
        f'</linearGradient><radialGradient id="b">{stops % 0}</radialGradient>'
        '<clipPath id="c"><path d="M0 0H8L4 8Z"/></clipPath></defs>'
        '<path fill="url(#a)" d="M0 0H8V5H0Z"/><g clip-path="url(#c)"><ellipse fill="url(#b)"'
        ' fill-opacity=".7" cx="4" cy="5" rx="4" ry="2" transform="rotate(40 4 5)"/></g></svg>'
    )
    assert [len(run("render", "a.svg", "-o", name)[1]) for name in ("a.pdf", "a.png")] == [1, 1]
    assert_shows("a.pdf", "a.png")
    assert poppler("pdfimages", "-list", "a.pdf").splitlines()[2:] == []
    assert set(re.findall(rb"/ShadingType (\d)", Path("a.pdf").read_bytes())) == {b"2", b"3"}


def test_an_svg_of_the_first_release_is_still_vectors(run):
    stored = Path(__file__).parents[2] / "released" / "266631e" / "smooth.svg"
    for name in "a.pdf", "a.png":
        assert len(run("render", stored, "-o", name, "--width", 400)[1]) == 1
    assert_shows("a.pdf", "a.png")
    assert poppler("pdfimages", "-list", "a.pdf").splitlines()[2:] == []


def test_a_foreign_svg_is_right_as_pixels_and_the_warning_names_the_cause(run):
    Path("a.svg").write_text(
        '<svg viewBox="0 0 8 4" width="2in">\n<mask id="m"><circle r="4" fill="#888"/></mask>'
        '<rect width="8" height="4" fill="#ff0000" mask="url(#m)"/></svg>'
    )
    assert "pixels at 300 dpi, not vectors, because of <mask> on line 2" in "".join(
        run("render", "a.svg", "-o", "a.pdf")[1]
    )
    run("render", "a.svg", "-o", "a.png")
    assert page_size("a.pdf") == [144, 72]
    assert_shows("a.pdf", "a.png")


@pytest.mark.parametrize(("size", "points", "said"), [("200in", 14400, 0), ("300in", 10800, 1)])
def test_a_page_past_what_readers_open_is_made_to_scale(run, size, points, said):
    save("a.png")
    _, lines = run("a.png", "-o", "b.pdf", "--size", size)
    assert page_size("b.pdf") == [points, points * 5 / 6]
    assert sum("1:2; print it at 200%" in line for line in lines) == said
