"""Many bitmaps are traced at once, each as if it were alone."""

import tracemalloc
from dataclasses import fields

import numpy as np
import pytest

from depixel.bitmap import Bitmap
from depixel.options import Options
from depixel.trace import repeats, stack, trace, trace_all
from support.sprites import draw, random_picture
from support.tracing import METHODS


def contents(scene):
    [labels] = scene.labels
    arrays = (getattr(scene, field.name) for field in fields(scene))
    lists = [array.tolist() for array in arrays if isinstance(array, np.ndarray)]
    return scene.page, labels.origin, labels.border, labels.regions.tolist(), lists


def random_bitmap(seed):
    pixels, rng = random_picture(seed, largest=20), np.random.default_rng(seed)
    gates, corners = (*pixels.shape[:2], 2), np.add(pixels.shape[:2], 1)
    evidence = [
        {},
        {"offsets": rng.uniform(-0.5, 0.5, gates), "weights": rng.random(gates)},
        {"diagonals": rng.integers(0, 4, corners), "corners": rng.integers(-1, 2, corners)},
    ][seed % 3]
    border = "wrap" if seed % 13 == 0 else ("clear", "extend", "join", "clear")[seed % 4]
    return Bitmap(pixels, border, similar=None if seed % 5 else np.equal, **evidence)


@pytest.mark.parametrize("curves", METHODS)
def test_each_bitmap_comes_out_as_it_does_alone(curves, monkeypatch):
    monkeypatch.setattr(stack, "_BATCH", 15_000)
    bitmaps = [random_bitmap(seed) for seed in range(1, 40)]
    bitmaps[3:3] = [Bitmap(draw(text), "clear") for text in ("__", "#", "_", "#_")]
    options = Options(curves=curves)
    assert 1 < len(list(stack.stacks(bitmaps))) < 6
    for bitmap, scene in zip(bitmaps, trace_all(bitmaps, options), strict=True):
        assert contents(scene) == contents(trace(bitmap, options))


@pytest.mark.parametrize("border", ["clear", "extend", "wrap"])
def test_leaving_out_equal_rows_changes_no_curve(border, monkeypatch):
    pixels = draw("_#r#_ ##rg# _#rr_ _#r__").repeat([1, 700, 2, 1], axis=0)
    short = trace(Bitmap(pixels, border), Options())
    monkeypatch.setattr(repeats, "_KEPT", 1000)
    whole = trace(Bitmap(pixels, border), Options())
    assert np.array_equal(short.labels[0].regions, whole.labels[0].regions)
    assert abs(short.spans - whole.spans).max() < 0.011


@pytest.mark.parametrize("size", [(1, 300_000), (300_000, 1)])
def test_a_long_flat_picture_takes_little_memory(size):
    pixels = np.full((*size, 4), 255, np.uint8)
    tracemalloc.start()
    scene = trace(Bitmap(pixels), Options())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10 * pixels.nbytes
    assert set(scene.spans[:, 0]) == {0, size[1], size[0] * 1j, size[1] + size[0] * 1j}
