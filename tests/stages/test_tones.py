import numpy as np

from depixel.bitmap import Bitmap
from depixel.options import Options
from depixel.stages.marks import document
from depixel.stages.tones import tone_overlay
from support.renderers import in_resvg
from support.sprites import draw


def marked(bitmap):
    """The overlay, ten times the size."""
    svg = document((0, 0, 4, 1), [tone_overlay(bitmap, Options())], (40, 10))
    return in_resvg([svg], [(40, 10)])[0][5]


def test_stitches_cross_the_cracks_that_blend():
    pixels = draw(".,#_")
    assert (marked(Bitmap(pixels))[10::10, 3] > 0).tolist() == [True, False, False]
    always = Bitmap(pixels, similar=lambda a, b: np.ones(len(a), bool))
    assert (marked(always)[10::10, 3] > 0).tolist() == [True, True, False]


def test_dots_mark_the_pixels_that_were_undone():
    row = marked(Bitmap(draw("..##"), source=draw(".;##")))
    assert (row[5::10, 3] > 0).tolist() == [False, True, False, False]
