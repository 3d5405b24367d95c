"""What a web build does to a result: svgo with its default settings, and a JSX compiler."""

import re
import subprocess

import numpy as np
import pytest
from lxml import etree

from depixel.options import Options
from support.renderers import chromium, difference, in_chromium, program
from support.samples import FACE, FLAG, ramps, scene_of, size_of, svg_from, svg_of

FRAMES = [np.pad(FACE, ((0, 0), (shift, 6 - shift), (0, 0))) for shift in (0, 2, 4, 6)]
either_way = pytest.mark.parametrize("plain", [False, True])


def through(*command, text):
    done = subprocess.run(command, input=text, capture_output=True, text=True, check=True)
    return done.stdout


def svgo(svg):
    return through(program("svgo"), "-", "-o", "-", text=svg)


def animation(**options):
    scenes = [scene_of(frame, "clear") for frame in FRAMES]
    return svg_from(scenes, Options(upscale=8, shading="smooth", **options), [100] * 4)


def playing(svg):
    """A picture of each frame, in the middle of its time."""
    chromium().show(svg, size_of(FRAMES[0]))
    for seconds in 0.05, 0.15, 0.25, 0.35:
        chromium().evaluate(
            "{ const svg = document.querySelector('svg');"
            f" svg.pauseAnimations(); svg.setCurrentTime({seconds}) }}"
        )
        yield chromium().screenshot()


@either_way
def test_an_animation_keeps_all_its_frames_through_svgo(plain):
    svg = animation(plain=plain)
    before, after = list(playing(svg)), list(playing(svgo(svg)))
    assert min(difference(before[0], other).mean() for other in before[1:]) > 10
    assert max(difference(*pair).mean() for pair in zip(before, after, strict=True)) < 0.5


@either_way
def test_shaded_pictures_on_one_page_keep_their_own_paints_through_svgo(plain):
    pictures = ramps(), ramps()[..., [2, 0, 1, 3]].copy(), FACE
    svgs = [svg_of(picture, shading="smooth", plain=plain) for picture in pictures]
    assert all("url(#" in svg for svg in svgs)
    alone = [in_chromium([svg], [(96, 96)])[0] for svg in svgs]
    together = chromium().pictures(list(map(svgo, svgs)), [(96, 96)] * 3)
    assert max(difference(*pair).mean() for pair in zip(alone, together, strict=True)) < 0.5


@pytest.mark.parametrize("options", [{"outline": 0.5, "background": "red"}, {"canvas": 64}])
def test_a_plain_file_has_only_what_jsx_and_react_take(options):
    svg = animation(plain=True, **options)
    names = {name for element in etree.fromstring(svg).iter() for name in element.attrib}
    assert "style" not in names and not any("{" in name for name in names)
    assert "xmlns:" not in svg and not re.search("[{}]|<!", svg)
    compiled = through(program("esbuild"), "--loader=jsx", text=f"export default () => ({svg});")
    assert compiled.count('createElement("path"') == svg.count("<path") > 0


def test_plain_changes_nothing_that_is_seen():
    svgs = [svg_of(FLAG, shading="smooth", plain=plain) for plain in (False, True)]
    assert np.array_equal(*in_chromium(svgs, [size_of(FLAG)] * 2))
