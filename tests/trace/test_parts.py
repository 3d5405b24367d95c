"""Parts: what a person would select. Their edges take no notice of their grain."""

import numpy as np
import pytest
from PIL import Image

from depixel.bitmap import Bitmap
from depixel.options import Options
from depixel.scene import Page, compose
from depixel.trace import trace_all
from support.sprites import DATA, draw, needs_data
from support.tracing import boundaries, diagonals, disc, distances, edges, gap, stages, trace


def parts_of(pixels, border="clear", **options):
    scene = trace(pixels, Options(**options), border)
    return scene.parts[scene.labels[0].regions]


def between(scene, is_inside):
    """The spans between the regions whose colours are inside, and the others."""
    a, b = scene.regions.reshape(-1, 2).T
    inside = is_inside(scene.colours.astype(int))
    chosen = (inside[a] != inside[b]) & (np.minimum(a, b) >= 0)
    return np.concatenate([each for each, on in zip(boundaries(scene), chosen, strict=True) if on])


def test_a_part_has_its_shades_and_nothing_else():
    [[outline, shade, red, green, clear, other_red]] = parts_of(draw("#Rrg_r"))
    assert red == shade
    assert len({outline, red, green, clear, other_red}) == 5


def test_a_ramp_that_blends_lies_within_one_part():
    bitmap = Bitmap(draw("rgb"), similar=lambda a, b: a > 0)
    [flat], [smooth] = (trace_all([bitmap], Options(shading=each)) for each in ("flat", "smooth"))
    assert flat.parts.tolist() == [0, 1, 2]
    assert smooth.parts.tolist() == [0, 0, 0]


def test_the_backdrop_is_a_part_by_itself():
    parts = parts_of(draw("..... .,;.. ....."), "extend")
    assert parts[0, 0] != parts[1, 1] == parts[1, 2]


def test_cells_keep_their_own_parts():
    scenes = list(trace_all([Bitmap(draw(text), "clear") for text in ("rRg", "gbb")], Options()))
    assert [scene.parts.tolist() for scene in scenes] == [[0, 1, 1, 2], [0, 1, 2]]
    assert compose(scenes, [(0, 0), (0, 1)], Page.whole(3, 2)).parts.tolist() == [
        0,
        1,
        1,
        2,
        3,
        4,
        5,
    ]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("shape", ["disc", "books"])
def test_grain_never_dents_an_edge(shape, seed):
    mask = np.pad(disc(11)[..., 3] > 0, 2)
    if shape == "books":
        mask = np.arange(15)[:, None] > np.repeat([15, 3, 6, 4, 15], 3)
    plain = np.where(mask[..., None], (190, 40, 40), (190, 195, 190))
    shade = np.random.default_rng(seed).choice([0.7, 0.85, 1, 1.2], (*mask.shape, 1))
    smooth, grained = (
        between(trace(pixels, Options(), "extend"), lambda c: c[:, 0] > 2 * c[:, 1])
        for rgb in (plain, plain * shade)
        for pixels in [np.dstack([rgb, np.full(mask.shape, 255)]).astype(np.uint8)]
    )
    assert gap(smooth, grained) < 0.1


def test_a_line_keeps_its_edge_beside_dithering_in_its_own_shade():
    pixels = np.zeros((4, 12, 4), np.uint8)
    pixels[1:] = 28, 49, 46, 255
    pixels[2, ::2] = pixels[3, 1::2] = 31, 81, 36, 255
    pixels[1] = 0, 0, 0, 255
    spans = between(trace(pixels, Options(), "extend"), lambda c: c[:, 0] == 0)
    assert distances(np.linspace(3, 9, 25) + 2j, spans).max() < 0.03


def test_a_long_line_of_two_shades_is_one_line_but_a_glint_stays_a_dot():
    line = draw("r..... .R.... ..r... ...R.. ....r. .....R")
    line = np.pad(np.kron(np.eye(2, dtype=np.uint8)[..., None], line), ((1, 1), (1, 1), (0, 0)))
    line[line[..., 3] == 0] = 255
    line[0, -2:] = draw("rR")
    assert diagonals(6 + 6j)[0] in edges(stages(line, curves="fit").graph)
    glint = draw("..... .r... ..RR. ..RR. .....")
    assert diagonals(2 + 2j)[1] in edges(stages(glint, curves="fit").graph)


def test_a_figure_s_edge_goes_on_past_its_shadow():
    alone = np.pad(disc(12), ((2, 2), (2, 4), (0, 0)))
    shadowed = alone.copy()
    shadowed[8:, 6:][alone[8:, 6:, 3] == 0] = 0, 0, 0, 90
    a, b = (
        between(trace(p, Options(), "clear"), lambda c: c[:, 3] == 255) for p in (alone, shadowed)
    )
    assert gap(a, b) < 0.06


@needs_data
def test_an_outline_of_two_materials_is_not_cut_by_a_faint_step_across_it():
    pixels = np.array(Image.open(DATA / "paper" / "sbm4_01_input.png").convert("RGBA"))
    assert diagonals(16 + 4j)[0] in edges(stages(pixels, curves="fit").graph)


@needs_data
def test_a_line_of_similar_shades_that_won_the_papers_vote_is_not_cut():
    pixels = np.array(Image.open(DATA / "paper" / "sma_chest_input.png").convert("RGBA"))
    assert diagonals(22 + 9j)[1] in edges(stages(pixels, curves="fit").graph)
