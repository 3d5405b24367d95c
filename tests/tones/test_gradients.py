"""The samples' gradients stay whole."""

from pathlib import Path

import numpy as np
from PIL import Image

from depixel.arrays import packed
from depixel.bitmap import Bitmap
from depixel.options import Options
from depixel.tones import interpret

SAMPLES = Path(__file__).resolve().parents[2] / "input"


def sample(name):
    return Image.open(SAMPLES / f"{name}_input.png").convert("RGBA")


def interpreted(image):
    (bitmap,), _ = interpret([Bitmap(np.array(image), "clear")], Options(shading="smooth"), {})
    return bitmap


def test_the_even_bands_of_an_opaque_shadow_are_not_taken_for_halfway_pixels():
    apple = sample("apple")
    flattened = Image.alpha_composite(Image.new("RGBA", apple.size, "#f4f1ea"), apple)
    assert np.array_equal(interpreted(flattened).pixels, flattened)


def test_undone_dithering_leaves_few_edges_within_its_ramp():
    bitmap = interpreted(sample("planet"))
    colours, blue = packed(bitmap.pixels), bitmap.pixels[..., 2] - 30.0 > bitmap.pixels[..., 0]
    blue &= bitmap.pixels[..., 2] > 150
    left, right = (side[blue[:, 1:] & blue[:, :-1]] for side in (colours[:, :-1], colours[:, 1:]))
    mixed = ~np.isin([left, right], packed(bitmap.source)).all(axis=0)
    assert bitmap.similar(left, right)[mixed & (left != right)].mean() > 0.93
