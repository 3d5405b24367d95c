"""A notch between thick strokes stays open, and a thin ring stays closed."""

import numpy as np
import pytest

from depixel.options import Options
from support.sprites import draw
from support.tracing import boundaries, ink, trace


def loops(text, turns, **options):
    pixels = draw("_#")[0][np.pad(1 * np.rot90(ink(text), turns), 2)]
    return len(boundaries(trace(pixels, Options(**options), "clear")))


@pytest.mark.parametrize("turns", range(4))
def test_a_bold_letter_s_notch_is_no_hole(turns):
    letter = "###### ###___ _##___ __##__ ##_### ######"
    assert loops(letter, turns) == 1
    assert loops(letter, turns, curves="paper") == 2


@pytest.mark.parametrize("turns", range(4))
def test_a_thin_ring_that_lacks_a_corner_pixel_keeps_its_hole(turns):
    assert loops("##_ #_# ###", turns) == 2
