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
