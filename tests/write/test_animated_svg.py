from dataclasses import replace

import numpy as np
import pytest

from depixel.options import Options
from depixel.read import read
from depixel.write.check import check
from support.renderers import RENDERERS, chromium, data_url, difference, in_chromium, in_depixel
from support.samples import FACE, scene_of, size_of, svg_from
from support.sprites import DATA, needs_data

# Each is clear where another is not, so that a trail would show.
FRAMES = [np.pad(FACE, ((0, 0), (shift, 6 - shift), (0, 0))) for shift in (0, 3, 6)]
both_shadings = pytest.mark.parametrize("shading", ["flat", "smooth"])

MOST_LOOKS = 2000
"""Screenshots after which an animation counts as stuck."""


def animate(frames, durations, loops=0, shading="flat"):
    """The animation, and a still SVG of each frame."""
    scenes, options = [scene_of(frame, "clear") for frame in frames], Options(shading=shading)
    options = replace(options, upscale=8)
    svg = svg_from(scenes, options, durations=durations, loops=loops)
    return svg, [svg_from([scene], options) for scene in scenes]


def frame_shown(stills):
    """Which frame is on the screen. A trail or a flicker would be none of them."""
    screen = chromium().screenshot()
    gaps = [difference(screen, still).mean() for still in stills]
    assert min(gaps) < 0.1
    return int(np.argmin(gaps))


def frames_at(svg, stills, size, milliseconds):
    pictures = in_chromium(stills, [size] * len(stills))
    chromium().show(svg, size)
    shown = []
    for time in milliseconds:
        chromium().evaluate(
            "{ const svg = document.querySelector('svg');"
            f" svg.pauseAnimations(); svg.setCurrentTime({time / 1000}) }}"
        )
        shown.append(frame_shown(pictures))
    return shown


def watch(svg, stills, size):
    """The frames that an <img> shows, look after look."""
    pictures = in_chromium(stills, [size] * len(stills))
    chromium().show(f'<img style="display:block" src="{data_url(svg)}">', size)
    return (frame_shown(pictures) for _ in range(MOST_LOOKS))


def assert_goes_round(looks, count):
    """It comes back to each frame after having shown all the others."""
    for _ in range(2):
        missing = set(range(count))
        for frame in looks:
            missing.discard(frame)
            if not missing:
                break
        assert not missing


@both_shadings
def test_each_frame_has_its_own_time_round_after_round(shading):
    svg, stills = animate(FRAMES, [100, 30, 270], shading=shading)
    times = {0: 0, 99: 0, 101: 1, 129: 1, 131: 2, 399: 2, 401: 0, 40_115: 1}
    assert frames_at(svg, stills, size_of(FRAMES[0]), times) == list(times.values())


def test_at_the_very_moment_of_a_change_one_frame_shows():
    svg, stills = animate(FRAMES, [100, 100, 100])
    first, second, third = frames_at(svg, stills, size_of(FRAMES[0]), [100, 200, 300])
    assert first in (0, 1) and second in (1, 2) and third in (2, 0)


def test_a_counted_animation_stops_on_its_last_frame():
    svg, stills = animate(FRAMES, [100, 100, 100], loops=2)
    assert frames_at(svg, stills, size_of(FRAMES[0]), [350, 450, 650, 9050]) == [0, 1, 2, 2]


def test_a_repeated_frame_keeps_its_shading():
    svg, stills = animate([FRAMES[0], FRAMES[1], FRAMES[0]], [100] * 3, shading="smooth")
    assert frames_at(svg, stills, size_of(FRAMES[0]), [250]) == [0]


@both_shadings
def test_it_plays_and_loops_in_an_img(shading):
    svg, stills = animate(FRAMES, [110, 130, 170], shading=shading)
    assert_goes_round(watch(svg, stills, size_of(FRAMES[0])), len(FRAMES))


@pytest.mark.parametrize(
    "renderer", [in_depixel, *map(RENDERERS.get, ("resvg", "cairo", "inkscape"))]
)
def test_a_still_viewer_shows_the_first_frame(renderer):
    svg, stills = animate(FRAMES, [100] * 3, shading="smooth")
    assert not check(svg.encode())
    assert np.array_equal(*renderer([svg, stills[0]], [size_of(FRAMES[0])] * 2))


@needs_data
@both_shadings
def test_a_real_coin_spins(shading):
    coin = read(DATA / "real" / "animated" / "coin.gif", Options())
    svg, stills = animate(coin.frames, coin.durations, coin.loops, shading)
    middles = np.cumsum(coin.durations) - np.array(coin.durations) / 2
    size = size_of(coin.frames[0])
    assert frames_at(svg, stills, size, middles) == [stills.index(still) for still in stills]
    distinct = list(dict.fromkeys(stills))
    assert_goes_round(watch(svg, distinct, size), len(distinct))
