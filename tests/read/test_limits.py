"""The limits on a picture, and the warning that it is not pixel art."""

import re

import numpy as np
import pytest

from depixel.errors import LimitError
from depixel.read import limits
from support.image_files import animated, enlarged, load, png, sprite, still
from support.sprites import draw


def test_too_many_pixels_are_refused_from_the_header_alone():
    with pytest.raises(LimitError, match=r"60000×60000 .* 4096×4096.*--no-limits"):
        load(png(60000, 60000, 8, 6, []))


def test_the_limit_is_on_all_frames_together_and_can_be_lifted(monkeypatch):
    monkeypatch.setattr(limits, "MAX_SOURCE_SIDE", 2)
    data = animated([draw("rg gr"), draw("gr rg")], "GIF")
    assert still(draw("rg gr")).shape == (2, 2, 4)
    with pytest.raises(LimitError, match="in 2 frames"):
        load(data)
    assert len(load(data, no_limits=True).frames) == 2


def test_too_many_edges_are_refused_unless_a_way_out_is_taken():
    pixels = np.random.default_rng(0).integers(100, 200, (1450, 1450), np.uint8)
    with pytest.raises(LimitError, match=r"4,000,000.*--colors.*--no-limits"):
        load(pixels)
    for way_out in ({"no_limits": True}, {"colors": 2}):
        assert still(pixels, grid=1, **way_out).shape == (1450, 1450, 4)


def test_edges_are_counted_in_the_art_and_not_in_its_enlargement(monkeypatch):
    monkeypatch.setattr(limits, "MAX_EDGES", 1000)
    assert load(enlarged(sprite(0), 8)).page.pitch == (8, 8)
    with pytest.raises(LimitError):
        load(enlarged(sprite(0), 8), grid=1)


@pytest.mark.parametrize("shape", [(64, 64, 3), (160, 160)])
def test_a_picture_that_is_not_pixel_art_gets_a_warning(shape):
    (warning,) = load(np.random.default_rng(0).integers(0, 256, shape, np.uint8)).warnings
    assert "does not look like pixel art" in warning


def greys(side, block):
    levels = np.random.default_rng(0).integers(0, 256, (side // block,) * 2, np.uint8)
    return enlarged(still(levels, grid=1), block)


def test_a_large_grainy_picture_gets_its_size_and_advice_that_works():
    picture = greys(512, 2)
    (warning,) = limits.doubts(picture[None])
    assert "its SVG may reach 6 MB" in warning
    grid, colors = re.search(r"try --grid (\d+) --colors (\d+)", warning).groups()
    advised = load(picture, grid=grid, colors=colors)
    assert (advised.frames[0].shape, advised.warnings) == ((128, 128, 4), ())


def test_a_large_scene_or_a_long_animation_of_many_colours_is_still_pixel_art():
    assert limits.doubts(greys(1024, 4)[None]) == []
    assert limits.doubts(np.stack([greys(128, 2)] * 40)) == []


def test_a_thin_strip_is_held_to_a_limit_on_its_side():
    assert still(np.zeros((1, 65535), np.uint8)).shape == (1, 65535, 4)
    with pytest.raises(LimitError, match=r"1×4000000 .* 65,535 on a side.*--no-limits"):
        load(png(1, 4_000_000, 8, 0, []))
    assert still(np.zeros((1, 65536), np.uint8), no_limits=True).shape == (1, 65536, 4)
