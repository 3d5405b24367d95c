"""Fusing quadratics into cubics saves nodes and keeps the curve."""

import numpy as np
import pytest

from depixel.draw.cubics import TOLERANCE, fused
from support.geometry import quadratics
from support.samples import scene_of
from support.sprites import random_picture
from support.tracing import along, distances


def test_a_circle_needs_four_spans_at_most():
    knots = 500 * np.exp(2j * np.pi * np.arange(17) / 16)
    controls = (knots[:-1] + knots[1:]) / (1 + np.cos(np.pi / 8))
    spans, _ = fused(np.column_stack([knots[:-1], controls, knots[1:]]), np.array([0, 16]))
    assert len(spans) <= 4
    assert np.abs(np.abs(along([q for span in spans for q in quadratics(*span)])) - 500).max() < 2


def test_corners_lines_and_the_ends_of_chains_stay():
    spans = np.array(
        [[0, 50, 100 + 10j], [100 + 10j, 100 + 60j, 90 + 100j], [90 + 100j] * 2 + [70 + 180j]]
    )
    assert len(fused(spans, np.array([0, 3]))[0]) == 3
    smooth = np.array([[0, 50, 100 + 10j], [100 + 10j, 150 + 20j, 200 + 40j]])
    assert [len(fused(smooth, np.array(s))[0]) for s in ([0, 2], [0, 1, 2])] == [1, 2]


@pytest.mark.parametrize("seed", range(10))
def test_cubics_stay_by_the_traced_curves(seed):
    scene = scene_of(np.pad(random_picture(seed, "#.r"), ((1, 1), (1, 1), (0, 0))))
    traced = np.round(scene.spans * 100)
    spans, _ = fused(traced, scene.span_starts)
    cubics = [q for span in spans[spans[:, 1] != spans[:, 2]] for q in quadratics(*span, 2)]
    assert distances(along(cubics, 2), traced, 24).max() < 1.4 * TOLERANCE
