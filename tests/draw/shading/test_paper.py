import re

import numpy as np
import pytest
from PIL import Image

from depixel import arrays
from depixel.options import Options
from depixel.scene import Page, compose
from depixel.write.check import check
from support.paper_shading import shade
from support.renderers import RENDERERS, difference, in_depixel
from support.samples import FACE, FLAG, GLASS, ramps, scene_of, size_of, svg_from, svg_of
from support.sprites import DATA, draw, needs_data, random_picture
from support.tracing import shaded_areas

ZOOM = 8


def drawn(pixels, **options):
    return in_depixel([svg_of(pixels, **options)], [size_of(pixels)])[0].astype(int)


def distances_from_step_six(pictures, renderer):
    """The mean distance in the worst channel, where step 6 does not give the flat colour."""
    svgs = [svg_of(pixels, shading="paper") for pixels in pictures]
    for pixels, got in zip(pictures, renderer(svgs, list(map(size_of, pictures))), strict=True):
        wanted, judged = shade(pixels, scene_of(pixels), ZOOM)
        judged &= np.abs(drawn(pixels)[..., :3] - wanted).max(axis=-1) > 0.5
        yield np.abs(got[..., :3] - wanted).max(axis=-1)[judged].mean()


def paper(name):
    return np.array(Image.open(DATA / "paper" / f"{name}_input.png").convert("RGBA"))


@pytest.mark.parametrize("renderer", [in_depixel, *RENDERERS.values()])
def test_shading_is_within_a_few_levels_of_step_six(renderer):
    *usual, hardest = distances_from_step_six([FACE, FLAG, ramps()], renderer)
    assert max(usual) < 1.5 and hardest < 3


@needs_data
def test_the_papers_sprites_are_within_one_level_of_step_six():
    pictures = [paper(name) for name in ("smw_boo", "smw_dolphin", "icon_disk")]
    assert max(distances_from_step_six(pictures, in_depixel)) < 1


def test_a_ramp_of_single_pixels_shows_no_blocks():
    y, x = np.mgrid[:10, :10]
    pixels = np.dstack([30 + 11 * x + 9 * y] * 3 + [255 + 0 * x]).astype(np.uint8)

    def steepest(picture):
        return max(np.abs(np.diff(picture, axis=axis)).max() for axis in (0, 1))

    assert steepest(drawn(pixels)) >= 9
    assert steepest(drawn(pixels, shading="paper")) <= 4


def test_a_soft_edge_becomes_a_slope_between_the_artists_colours():
    row = drawn(draw(".....,,,,, " * 4), shading="paper")[16, :, 0]
    assert set(row[:20]) == {255} and set(row[-20:]) == {235}
    assert set(np.diff(row)) <= {0, -1, -2, -3}


def test_a_picture_without_soft_edges_is_the_flat_one():
    for text in "#.r .#r", "_", ".", "t_ tt":
        assert svg_of(draw(text), shading="paper") == svg_of(draw(text))


def test_no_colour_crosses_a_thin_line_inside_one_region():
    pixels = draw("........ " * 4 + "...#.... " * 2 + "...#,,,, " * 4)
    smooth = drawn(pixels, shading="paper")
    assert smooth[7 * ZOOM :, : 3 * ZOOM - 2].min() >= 252
    assert 235 < smooth[6 * ZOOM, 6 * ZOOM, 0] < 255


def test_no_colour_crosses_a_thin_diagonal_line():
    y, x = np.mgrid[:12, :12]
    marks = np.select([(x == y) & (x > 2), (x > y) & (y > 6)], ["#", ","], ".")
    smooth = drawn(draw(" ".join(map("".join, marks))), shading="paper")
    y, x = np.mgrid[: 12 * ZOOM, : 12 * ZOOM] / ZOOM
    assert smooth[(y > x + 0.8) & (x > 4)].min() >= 252


def test_a_visible_edge_stays_sharp_though_a_third_colour_joins_its_sides():
    pixels = draw(",,,,,,,, " * 2 + "....;;;; " * 6)
    assert len(set(shaded_areas(scene_of(pixels)))) == 1
    assert set(drawn(pixels, shading="paper")[6 * ZOOM :, :, 0].ravel()) == {200, 255}


def test_translucent_regions_stay_as_they_are():
    pixels = draw("....,,,, " * 6)
    pixels[3:, :, 3] = 240
    flat, smooth = drawn(pixels), drawn(pixels, shading="paper")
    assert (flat[3 * ZOOM :] == smooth[3 * ZOOM :]).all()
    assert (flat[: 3 * ZOOM] != smooth[: 3 * ZOOM]).any()


@pytest.mark.parametrize("seed", range(40))
def test_shading_changes_no_alpha_and_invents_no_colour(seed):
    pixels = random_picture(seed, "_.,;#t")
    pixels[0, :2] = draw(".,")[0, : pixels.shape[1]]
    options = {
        "curves": ("fit", "paper", "plain", "pixels")[seed % 4],
        "border": ("clear", "extend", "wrap")[seed % 3],
    }
    flat = drawn(pixels, layout="cutout", **options)
    smooth = drawn(pixels, layout="cutout", shading="paper", **options)
    # A clip and a fill may disagree on one of an edge pixel's sixteen samples.
    assert np.abs(smooth - flat)[..., 3].max() <= 16
    assert difference(smooth, flat).max() <= 255 - 200 + 16
    assert not check(svg_of(pixels, shading="paper", **options).encode())


def test_a_tile_is_shaded_up_to_its_edges():
    pixels = draw("....,,,,.... " * 4)
    tile, scene = (drawn(pixels, shading="paper", border=border) for border in ("wrap", "extend"))
    assert difference(tile, scene).max() <= 4


def test_the_cells_of_a_sheet_do_not_colour_each_other():
    cells = [draw("...,,, " * 3), draw("...,,, " * 3)]
    sheet = compose([scene_of(cell) for cell in cells], [(0, 0), (6, 0)], Page.whole(12, 3))
    (got,) = in_depixel([svg_from([sheet], Options(shading="paper", upscale=ZOOM))], [(96, 24)])
    assert difference(got, np.hstack([drawn(cell, shading="paper") for cell in cells])).max() <= 1


def test_a_higher_similarity_blends_more():
    pixels = draw("....;;;; " * 3)
    assert len(np.unique(drawn(pixels, shading="paper")[..., 0])) == 2
    assert len(np.unique(drawn(pixels, shading="paper", similarity=1.5)[..., 0])) > 15


def test_an_id_means_the_same_in_every_picture():
    clips = [
        clip
        for pixels in (FACE, FLAG, GLASS, FACE)
        for clip in re.findall(r' id="(\w+)">(.*)', svg_of(pixels, shading="paper"))
    ]
    assert 3 <= len(dict(clips)) == len(set(clips)) < len(clips)


def test_working_in_batches_changes_nothing(monkeypatch):
    pixels = np.hstack([FACE, ramps(), FACE])
    whole = svg_of(pixels, shading="paper")
    monkeypatch.setattr(arrays, "_BATCH", 16)
    assert svg_of(pixels, shading="paper") == whole


def test_an_empty_page_round_the_picture_costs_nothing():
    alone = scene_of(FACE)
    padded = compose([alone], [(0, 0)], Page((-(10**9), -(10**9), 2 * 10**9, 2 * 10**9), (1, 1)))
    svgs = [svg_from([scene], Options(shading="paper")) for scene in (alone, padded)]
    assert svgs[0].split("\n")[1:] == svgs[1].split("\n")[1:]
