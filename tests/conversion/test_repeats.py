"""What is drawn twice comes out the same twice: in a sheet's cells, and in frames."""

import numpy as np
import pytest
from PIL import Image

import depixel
from support.commands import save_animation
from support.geometry import paths
from support.sprites import DATA, draw, needs_data
from support.tracing import written

BIRD = """
    __####______ _#....#_____ #..#...##___ #........#__
    _#......#___ __#...##____ ___###______ ____________
"""
BUSY_BIRD = """
    __####___rrr _#....#___rr #.g..,.##__r #..gg,,..#__
    _#......#___ __#...##__bb ___###___bbb t________bb_
"""
MOVED_BIRD = """
    ____________ ____####____ ___#....#___ __#..#...##_
    __#........# ___#......#_ ____#...##__ _____###____
"""


def outlines(svg, shift=0):
    """Each path's colour and pieces, moved by some pixels."""
    return {
        (colour, frozenset(tuple(np.add(piece, 100 * shift)) for ring in rings for piece in ring))
        for colour, rings in paths(svg)
    }


def frames(folder, *texts, **options):
    save_animation(folder / "bird.png", *texts, duration=50)
    for frame in range(len(texts)):
        scene = depixel.vectorize(folder / "bird.png", frame=frame, grid=1, **options)
        yield depixel.to_svg(scene, silhouette=True)


def pieces_of(svg, shift=0):
    ((_, pieces),) = outlines(svg, shift)
    return pieces


@pytest.mark.parametrize("curves", ["fit", "paper"])
def test_an_outline_keeps_its_curve_whatever_else_changes_in_the_frame(tmp_path, curves):
    quiet, busy = frames(tmp_path, BIRD, BUSY_BIRD, curves=curves)
    assert pieces_of(quiet) < pieces_of(busy)


@pytest.mark.parametrize("curves", ["fit", "paper"])
def test_an_outline_keeps_its_curve_when_it_moves(tmp_path, curves):
    here, there = frames(tmp_path, BIRD, MOVED_BIRD, curves=curves, padding=2)
    assert pieces_of(here, 2 + 1j) == pieces_of(there)


@pytest.mark.parametrize("curves", ["fit", "paper"])
@pytest.mark.parametrize("text", ["## _#", "####_ #_#_# _###_ __##_"])
def test_neither_rounding_nor_a_distant_shape_changes_a_curve(text, curves):
    def placed(x, y, company):
        canvas, shape = np.zeros((12, 24, 4), np.uint8), draw(text)
        canvas[y : y + shape.shape[0], x : x + shape.shape[1]] = shape
        canvas[1:4, 16:23] = company * draw("rrR.#rr rrRRRrr r,rr,,r")
        svg = written(canvas, silhouette=True, border="clear", curves=curves)
        return pieces_of(svg, -complex(x, y))

    assert placed(1, 1, company=False) < placed(8, 2, company=True)


@needs_data
def test_a_cell_of_a_real_sheet_comes_out_as_it_does_when_cut_out():
    sheet = np.asarray(Image.open(DATA / "real" / "sheets" / "ninja_16x16.png").convert("RGBA"))
    together = outlines(written(sheet, cells="16x16", layout="cutout"))
    for x, y in (0, 0), (16, 48), (48, 96):
        alone = outlines(written(sheet[y : y + 16, x : x + 16], layout="cutout"), complex(x, y))
        assert set() < alone < together
