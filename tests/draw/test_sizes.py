"""How large a page and a raster come out."""

import re

import numpy as np
import pytest

from depixel.draw import draw
from depixel.draw.sizes import check_raster, dots_per_inch, paper_for, pixel_size
from depixel.draw.trimming import trimmed
from depixel.errors import LimitError
from depixel.options import Options
from depixel.scene import Page
from support.renderers import in_resvg
from support.samples import FACE, scene_of, svg_from

PAGE = Page.whole(20, 10)
BAR = np.full((10, 20, 4), 255, np.uint8)


@pytest.mark.parametrize(
    ("options", "size", "dpi"),
    [
        ({}, (320, 160), None),
        ({"width": 101}, (101, 50), None),
        ({"width": 100, "canvas": 512}, (100, 100), None),
        ({"size": "2in"}, (320, 160), 160),
        ({"size": "2in", "width": 500}, (500, 250), 250),
        ({"size": "50.8mm", "dpi": 300}, (600, 300), 300),
        # The page grows by a sixteenth of a pixel more than the offset, and the scale stays.
        ({"offset": 2}, (386, 226), None),
        ({"size": "2in", "dpi": 160, "offset": "14.4pt"}, (386, 226), 160),
        ({"width": 193, "offset": 2}, (193, 113), None),
    ],
)
def test_a_rasters_size_and_resolution(options, size, dpi):
    assert pixel_size(PAGE, Options(**options)) == size
    assert dots_per_inch(PAGE, Options(**options)) == (dpi and pytest.approx(dpi))


def test_pixels_that_are_not_square_keep_the_files_proportions():
    assert pixel_size(Page((0, 0, 20, 20), (40, 20)), Options(width=100)) == (100, 50)


@pytest.mark.parametrize(
    ("name", "more"), [("upscale", {}), ("width", {}), ("dpi", {"size": "9in"})]
)
def test_the_limit_names_the_flag_that_was_used_and_its_largest_value(name, more):
    with pytest.raises(LimitError) as refusal:
        check_raster(PAGE, Options(**{name: 10**6}, **more))
    largest = int(re.search(rf"--{name} (\d+)", str(refusal.value))[1])
    check_raster(PAGE, Options(**{name: largest}, **more))
    with pytest.raises(LimitError):
        check_raster(PAGE, Options(**{name: largest + 1}, **more))


def test_a_canvas_sizes_a_raster_as_it_sizes_the_svg():
    assert pixel_size(PAGE, Options(canvas=180)) == (180, 180)
    assert pixel_size(PAGE, Options(canvas=180, upscale=16)) == (320, 320)


@pytest.mark.parametrize(
    ("options", "width", "height"),
    [
        ({"size": "80x60mm"}, 80, 40),
        ({"size": "80x30mm"}, 60, 30),
        ({"size": "A4"}, 210, 105),
        ({"size": "80x30mm", "canvas": 64}, 30, 30),
    ],
)
def test_a_drawing_is_as_large_as_fits_in_a_box(options, width, height):
    assert draw([scene_of(BAR)], Options(**options)).size == (width, height, "mm")


@pytest.mark.parametrize("offset", ["5mm", 2.5])
def test_a_box_holds_the_offset_too(offset):
    paper = paper_for(PAGE, Options(size="80x30mm", offset=offset))
    assert paper.length[0] * paper.size[1] / paper.size[0] == pytest.approx(30)
    assert paper.offset == pytest.approx(2.5)


def test_an_outline_in_a_real_unit_follows_the_size_and_a_wide_one_grows_the_page():
    assert paper_for(PAGE, Options(size="40mm", outline="1mm")).outline == pytest.approx(0.5)
    assert paper_for(PAGE, Options(outline=1)).view == PAGE.view
    assert paper_for(PAGE, Options(outline=3)).view[0] < -1


def placed(pixels, left, top):
    return scene_of(np.pad(pixels, ((top, 9 - top), (left, 9 - left), (0, 0))))


def test_a_trimmed_page_touches_the_figure_on_every_side():
    (scene,) = trimmed([placed(FACE, 7, 2)], Options(trim=True))
    (picture,) = in_resvg([svg_from([scene], Options(width=600))], [(600, 600)])
    assert scene.page.view == pytest.approx((7, 2, 12, 12), abs=0.4)
    assert all(np.rot90(picture, turns)[:2, :, 3].max() > 200 for turns in range(4))


def test_frames_are_trimmed_alike_and_keep_their_padding():
    frames = [placed(BAR, 1, 2), placed(BAR, 4, 3), placed(BAR * 0, 0, 0)]
    pages = {scene.page for scene in trimmed(frames, Options(trim=True, padding=1))}
    assert [page.view for page in pages] == [(0, 1, 25, 13)]


def test_nothing_is_left_on_its_page():
    (scene,) = trimmed([scene_of(BAR * 0)], Options(trim=True))
    assert scene.page == PAGE
