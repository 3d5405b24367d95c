"""Cells that touch are drawn as one picture."""

import numpy as np
import pytest

from support.geometry import colours_at, paths, spread
from support.renderers import in_resvg
from support.samples import FLAG, size_of
from support.sprites import PALETTE, draw, random_picture
from support.tracing import written


@pytest.mark.parametrize("border", ["extend", "wrap", "join"])
def test_no_hairline_runs_between_cells(border):
    svg = written(FLAG, cells="4x4", border=border)
    (picture,) = in_resvg([svg], [size_of(FLAG, 7.25)])
    assert picture[1:-1, 1:-1, 3].min() >= 245


@pytest.mark.parametrize("border", ["extend", "wrap", "join"])
def test_the_silhouette_of_opaque_cells_is_one_rectangle(border):
    ((_, (ring,)),) = paths(written(FLAG, silhouette=True, cells="4x4", border=border))
    assert {end for _, _, end in ring} == {0, 1200, 800j, 1200 + 800j} and len(ring) == 4


def test_sprites_that_touch_across_cells_share_one_outline():
    pixels = draw("____________ " + "_rrrrrggggg_ " * 8 + "____________")
    ((_, rings),) = paths(written(pixels, silhouette=True, cells="6x10"))
    assert len(rings) == 1


def test_one_colour_across_cells_is_one_shape():
    assert len(paths(written(draw("tttt tttt"), cells="2x2", border="extend"))) == 1


@pytest.mark.parametrize("seed", range(12))
def test_each_cell_still_looks_as_it_does_alone(seed):
    cells = [np.resize(random_picture(4 * seed + n, "_#.rt"), (4, 5, 4)) for n in range(4)]
    for cell in cells:
        cell[1, 1] = PALETTE["g"]
    options = {"border": ("clear", "extend", "wrap")[seed % 3], "antialias": "keep"}
    sheet = written(np.vstack([np.hstack(cells[:2]), np.hstack(cells[2:])]), cells="5x4", **options)
    xs, ys = spread(5, 8), spread(4, 8) + 0.007
    for n, cell in enumerate(cells):
        alone = colours_at(written(cell, "cutout", **options), xs, ys)
        together = colours_at(sheet, xs + n % 2 * 5, ys + n // 2 * 4)
        assert (np.abs(alone - together).max(axis=-1) > 1.5).sum() <= 1
