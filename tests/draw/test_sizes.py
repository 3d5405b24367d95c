"""How large a raster comes out."""

import re

import pytest

from depixel.draw.sizes import check_raster, dots_per_inch, pixel_size
from depixel.errors import LimitError
from depixel.options import Options
from depixel.scene import Page

PAGE = Page.whole(20, 10)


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
