"""What a shaded file is made of, and what other programs make of it."""

import io
import re
from pathlib import Path

import numpy as np
import pytest
from lxml import etree
from PIL import Image

import depixel
from depixel.draw.shading import expanses
from depixel.draw.shading.patches import patches
from depixel.write.check import check
from support.renderers import RENDERERS, difference, in_depixel
from support.samples import scene_of, size_of
from support.sprites import DATA, needs_data

INPUT = Path(__file__).parents[3] / "input"
SUNSET = np.array(
    [
        *[(20, 24, 70), (44, 34, 108), (66, 38, 116), (92, 44, 120), (122, 52, 118)],
        *[(152, 62, 112), (182, 76, 104), (206, 96, 96), (226, 122, 92), (240, 150, 96)],
        *[(248, 178, 108), (252, 204, 132), (254, 226, 168)],
    ],
    np.uint8,
)


def shaded(source, **options):
    return depixel.to_svg(depixel.vectorize(source, grid=1, **options), shading="smooth")


def sky(side):
    return SUNSET[np.arange(side) * len(SUNSET) // side, None].repeat(side, axis=1)


def pebble():
    """A round stone with grain, which takes many spots."""
    y, x = np.mgrid[-12:13, -12:13]
    grey = (
        130 - 3 * (x + y) // 2 // 16 * 16 + 16 * np.random.default_rng(0).integers(3, size=x.shape)
    )
    return (np.dstack([grey, grey, grey, 255 + 0 * x]) * (x * x + y * y < 70)[..., None]).astype(
        "u1"
    )


def stops_of(svg):
    gradients = etree.fromstring(svg).iter("{*}linearGradient", "{*}radialGradient")
    return [[stop.get("stop-color") for stop in gradient] for gradient in gradients]


@pytest.mark.parametrize("name", ["apple", "planet", "potion"])
def test_a_sample_is_a_few_gradients_in_its_own_colours_with_no_spots(name):
    path = INPUT / f"{name}_input.png"
    svg, pixels = shaded(path), np.array(Image.open(path).convert("RGBA"))
    own = {"#" + bytes(colour[:3]).hex() for colour in pixels.reshape(-1, 4)}
    assert 2 <= len(stops_of(svg)) <= 4 and "<ellipse" not in svg
    assert max(map(len, stops_of(svg))) <= 5
    # The planet's dithering stands for colours between its own.
    assert name == "planet" or all(map(own.issuperset, stops_of(svg)))


def test_an_even_ramp_is_one_linear_gradient_with_each_stop_once():
    svg = shaded(
        np.tile(np.array([100, 119, 138], np.uint8).repeat(4), (6, 1))[..., None].repeat(3, 2)
    )
    [stops] = stops_of(svg)
    assert "<linearGradient" in svg and svg.count("<path") == 1 and len(set(stops)) == len(stops)


@pytest.mark.parametrize("side", [52, 156])
def test_a_sky_gets_more_stops_and_no_spots(side):
    svg = shaded(sky(side))
    [stops] = stops_of(svg)
    assert len(stops) > 5 and "<ellipse" not in svg
    middles = (2 * np.arange(len(SUNSET)) + 1) * side // (2 * len(SUNSET))
    drawn = in_depixel([svg], [(side, side)])[0][middles, :, :3]
    assert np.abs(drawn - SUNSET[:, None].astype(int)).max() <= 14


def test_a_sky_is_fitted_at_a_smaller_scale_unless_that_would_lose_a_star(monkeypatch):
    scales = []

    def watched(samples):
        coarse, scale = expanses.coarsened(samples)
        scales.append(scale)
        return coarse, scale

    monkeypatch.setattr("depixel.draw.shading.coarsened", watched)
    starry = sky(156)
    starry[42, 70] = SUNSET[4]
    plain, starred = in_depixel(
        [shaded(p, similarity=3) for p in (sky(156), starry)], [(156, 156)] * 2
    )
    assert scales[0] > 1 and scales[1] == 1
    assert int(starred[42, 70, 0]) - plain[42, 70, 0] > 8


@pytest.mark.parametrize(("step", "count"), [(60, 1), (90, 2)])
def test_among_dithering_only_a_strong_edge_cuts_an_area_in_two(step, count):
    greys = np.array([[100 + step // 2] * 4] + [[100, 100, 100 + step, 100 + step]] * 4)
    scene = scene_of(np.dstack([greys, greys, greys, 255 + 0 * greys]).astype(np.uint8))
    groups = patches(scene, scene.soft, sharpness=np.zeros(len(scene.colours)))
    assert len(np.unique(groups[scene.labels[0].regions])) == count


def test_with_clips_ignored_nothing_spills_far():
    pixels = pebble()
    svg = shaded(pixels)
    unclipped = re.sub(r' clip-path="[^"]*"', "", svg)
    assert svg.count("<ellipse") > 10 and unclipped != svg
    [drawn] = in_depixel([unclipped], [size_of(pixels, 1)])
    y, x = np.mgrid[-12:13, -12:13]
    assert drawn[np.hypot(x, y) > 11, 3].max() <= 16


@pytest.mark.parametrize("renderer", RENDERERS.values())
def test_other_programs_draw_spots_as_depixel_does(renderer):
    drawing = [shaded(pebble())], [size_of(pebble())]
    assert difference(renderer(*drawing)[0], in_depixel(*drawing)[0]).mean() < 1


def test_a_shaded_file_passes_check_but_is_not_flat():
    svg = shaded(pebble()).encode()
    assert not check(svg) and check(svg, flat=True)


def test_shading_stands_still_where_an_animations_pixels_do():
    frames = [Image.fromarray(pebble()) for _ in range(3)]
    for n, frame in enumerate(frames):
        frame.paste((255, 0, 255, 255), (8 + 2 * n, 6, 11 + 2 * n, 9))
    source, result = io.BytesIO(), io.BytesIO()
    frames[0].save(source, "png", save_all=True, append_images=frames[1:], duration=100)
    depixel.convert(source.getvalue(), result, format="png", shading="smooth", upscale=2)
    animation, lower = Image.open(result), []
    for n in range(3):
        animation.seek(n)
        lower.append(np.array(animation.convert("RGBA"))[24:])
    assert max(difference(lower[0], other).max() for other in lower[1:]) <= 5


@needs_data
def test_no_faint_streak_crosses_boos_face():
    assert shaded(DATA / "paper" / "smw_boo_input.png").count("<ellipse") <= 1
