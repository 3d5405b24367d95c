"""The warning for a large picture that is not pixel art."""

import re

import numpy as np

from depixel.read.limits import doubts
from support.image_files import enlarged, load, still


def greys(side, block):
    levels = np.random.default_rng(0).integers(0, 256, (side // block,) * 2, np.uint8)
    return enlarged(still(levels, grid=1), block)


def test_a_large_grainy_picture_gets_its_size_and_advice_that_works():
    picture = greys(512, 2)
    (warning,) = doubts(picture[None])
    assert "its SVG may reach 6 MB" in warning
    grid, colors = re.search(r"try --grid (\d+) --colors (\d+)", warning).groups()
    advised = load(picture, grid=grid, colors=colors)
    assert (advised.frames[0].shape, advised.warnings) == ((128, 128, 4), ())


def test_a_large_scene_or_a_long_animation_of_many_colours_is_still_pixel_art():
    assert doubts(greys(1024, 4)[None]) == []
    assert doubts(np.stack([greys(128, 2)] * 40)) == []
