import numpy as np
import pytest

import depixel
from depixel.conversion import arrangement
from depixel.tones import canvas, interpret
from depixel.trace import run_stages
from support.samples import FACE


def on_canvas(side, ground):
    """A face with halfway pixels, a chequer and a long staircase, in two far corners."""
    y, x = np.mgrid[:24, :24]
    sprite = np.full((24, 24, 4), 255, np.uint8)
    sprite[y > x // 4 + 3, :3] = 40
    sprite[(y == x // 4 + 3) & (x % 4 == 0) & (x > 0), :3] = 147
    sprite[(y > 14) & ((x + y) % 2 == 0), :3] = 70
    pixels = np.full((side, side, 4), ground, np.uint8)
    pixels[3:27, 5:29], pixels[-40:-16, -33:-9] = sprite, sprite
    pixels[30:42, 5:17] = np.where(FACE[..., 3:], FACE, ground)
    return pixels


def shaded(pixels):
    return depixel.to_svg(depixel.vectorize(pixels, grid=1), shading="smooth")


def test_leaving_out_empty_canvas_changes_nothing(monkeypatch):
    pixels = on_canvas(403, 0)
    squeezed = shaded(pixels)
    monkeypatch.setattr(canvas, "_MARGIN", 1000)
    assert shaded(pixels) == squeezed and "Gradient" in squeezed


@pytest.mark.parametrize("ground", [0, (0, 90, 200, 255)])
def test_neither_tones_nor_tracing_look_at_empty_canvas(monkeypatch, ground):
    seen = {}

    def watched(stage):
        def run(bitmaps, *rest):
            seen[stage] = bitmaps[0]
            return stage(bitmaps, *rest)

        return run

    monkeypatch.setattr(arrangement, "interpret", watched(interpret))
    monkeypatch.setattr("depixel.trace.run_stages", watched(run_stages))
    shaded(on_canvas(900, ground))
    assert len(seen[interpret].pixels) < 200
    assert len(seen[run_stages].pixels) < 650 and seen[run_stages].weights.any()
