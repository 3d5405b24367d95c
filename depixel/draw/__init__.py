"""Scenes become a Drawing."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from depixel.draw.layers import layers, line_stretch
from depixel.draw.shading import Shader
from depixel.draw.sizes import Paper, paper_for, pixel_size
from depixel.drawing import Drawing, Group, Matrix
from depixel.options import Options
from depixel.scene import Scene
from depixel.scene.cropping import crop


def draw(
    scenes: Sequence[Scene], options: Options, durations: Sequence[int] = (), loops: int = 0
) -> Drawing:
    """One Scene as a still, or several as an animation that plays `loops` times (0: for ever)."""
    page, side = scenes[0].page, options.canvas
    paper, stretch = paper_for(page, options), line_stretch(page, options)
    x, y, width, height = paper.view
    view = (0, 0, side, side) if side else (x, y * stretch, width, height * stretch)
    across, down = (side, side) if side else paper.size
    length, unit = paper.length or (side or pixel_size(page, options)[0], "")
    shader = Shader(options)
    return Drawing(
        view,
        size=(length, length * down / across, unit),
        frames=tuple(_frame(scene, options, paper, shader) for scene in scenes),
        background=options.background,
        durations=tuple(durations),
        loops=loops,
        # An enlarged copy's pixels need not be square, and its sides were rounded one by one.
        is_stretched=not math.isclose(across * view[3], down * view[2]),
        is_precise=options.layout != "stacked" or options.silhouette,
        is_labelled=not options.plain,
    )


def _frame(scene: Scene, options: Options, paper: Paper, shader: Shader) -> tuple[Group, ...]:
    if (options.canvas or paper.offset) and any(value % 1 for value in scene.page.view):
        scene = crop(scene)  # the view no longer hides the part pixels at its edge
    drawn = layers(scene, options, paper, shader)
    if not options.canvas:
        return tuple(drawn)
    centring = _centring(paper, line_stretch(scene.page, options), options.canvas)
    return tuple(replace(layer, transform=centring) for layer in drawn)


def _centring(paper: Paper, stretch: float, side: int) -> Matrix:
    x, y, width, height = paper.view
    across, down = np.divide(paper.size, (width, height)) * side / max(paper.size)
    left, top = side / 2 - across * (x + width / 2), side / 2 - down * (y + height / 2)
    return across, 0, 0, down / stretch, left, top
