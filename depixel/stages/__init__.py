"""The tracer's stages as pictures, after the paper's Figure 3."""

from dataclasses import replace

import numpy as np

from depixel.arrays import Array, Indices, Mask, Pixels, Points
from depixel.bitmap import Bitmap
from depixel.draw.stacking import stacked
from depixel.options import Options
from depixel.scene import Scene
from depixel.stages.marks import Mark, Pen, document, dots, layer, shape, strokes
from depixel.stages.tones import tone_overlay
from depixel.trace import Stages, run_stages, trace
from depixel.trace.cells import reshape_cells
from depixel.trace.crossings import flat_blocks
from depixel.trace.curves import Curves, uniform_curves
from depixel.trace.materials import Materials
from depixel.trace.patterns import in_corner_pattern
from depixel.trace.similarity import Graph, is_clear
from depixel.trace.stack import WRAP_MARGIN
from depixel.write.paths import path_data

View = tuple[float, float, float, float]
"""x, y, width and height."""

_FILES = "tones", "graph", "resolved", "cells", "splines", "curves", "fit"

# Inks that stay apart on the paled source, and pens whose widths, in art pixels, were set by eye.
_INK, _BLUE, _RED, _GREEN = "#14161c", "#1450e6", "#e6143c", "#0a9650"
_EDGE, _CLEAR_EDGE, _CROSSING = Pen(_BLUE, 0.07), Pen("#9db4e6", 0.04), Pen(_RED, 0.13)
_CELL = Pen(_INK, 0.045)
_VISIBLE, _SOFT = Pen(_INK, 0.08), Pen(_GREEN, 0.05)
_POINT, _CORNER = Pen(_BLUE, 0.19), Pen(_RED, 0.3)
_VOTED, _CLAIMED, _KNOWN = (Pen(ink, 0.1) for ink in (_BLUE, _INK, _GREEN))
_REJECTED = Pen("#f0a01e", 0.22)

# The source is paled, so that ink shows on its darkest colours.
_PAPER, _VEIL = (255, 255, 255, 255), (255, 255, 255, 128)
# An art pixel is shown this large, unless the picture would then be longer than the limit.
_SCALE, _LONGEST = 32, 4096


def stage_svgs(bitmap: Bitmap, options: Options, view: View | None = None) -> dict[str, str]:
    """A standalone SVG of each stage over the source, by a name that sorts in their order.

    `view` is the part of the plane to show, if not the bitmap's own.
    """
    view = view or (0, 0, bitmap.pixels.shape[1], bitmap.pixels.shape[0])
    scale = max(1, min(_SCALE, _LONGEST // max(view[2:])))
    source = _paled(bitmap.pixels, options, view)
    overlays = step_overlays(bitmap, options)
    overlays["curves"] = curve_overlay(trace(bitmap, options))
    size = round(view[2] * scale), round(view[3] * scale)
    return {
        f"{number}_{name}": document(view, [*source, overlays[name]], size) + "\n"
        for number, name in enumerate(_FILES)
        if name in overlays
    }


def _paled(pixels: Pixels, options: Options, view: View) -> list[Mark]:
    """The source's squares on a white page, under a veil."""
    scene = trace(Bitmap(pixels), replace(options, curves="pixels"))
    x, y, width, height = view
    page = f"M{x} {y}H{x + width}V{y + height}H{x}Z"
    squares = (
        shape(data, coat.colours[number].tolist())
        for coat in stacked(scene, coats=1)
        for number, data in path_data(coat.outlines, relative=True).items()
    )
    return [shape(page, _PAPER), *squares, shape(page, _VEIL)]


def step_overlays(bitmap: Bitmap, options: Options) -> dict[str, Mark]:
    """The marks of the tones, steps 1 to 4 and the fit's decisions, to lay over the picture."""
    height, width = bitmap.pixels.shape[:2]
    margin = WRAP_MARGIN if bitmap.border == "wrap" else 0
    method = replace(options, curves="plain") if options.curves == "paper" else options
    stages = run_stages([bitmap.padded(margin, "wrap")], method)
    sheet = _Sheet(complex(margin, margin), complex(width, height))
    crossings = stages.similarity.falling & stages.similarity.rising
    crossings &= ~flat_blocks(stages.similarity)
    overlays = {
        "tones": tone_overlay(bitmap, options),
        "graph": _graph(sheet, stages.similarity, crossings),
        "resolved": _graph(sheet, stages.graph, crossings),
        "cells": _cells(sheet, stages.graph, stages.materials),
        "splines": _splines(sheet, stages),
    }
    if options.curves == "fit":
        overlays["fit"] = _decisions(sheet, stages)
    return overlays


def curve_overlay(scene: Scene) -> Mark:
    """The finished curves, with the nodes that the SVG has."""
    return layer(strokes(_VISIBLE, scene.spans), dots(_POINT, scene.spans[:, ::2].ravel()))


class _Sheet:
    """The picture's part of the traced plane. Marks that miss it are left out."""

    def __init__(self, origin: complex, size: complex) -> None:
        self._origin, self._size = origin, size

    def strokes(self, pen: Pen, spans: Points) -> list[Mark]:
        return strokes(pen, spans[self.holds(spans).any(axis=1)] - self._origin)

    def dots(self, pen: Pen, points: Points) -> list[Mark]:
        return dots(pen, points[self.holds(points)] - self._origin)

    def holds(self, points: Points) -> Mask:
        near, far = points - self._origin, self._origin + self._size - points
        return np.min([near.real, near.imag, far.real, far.imag], axis=0) >= 0


def _graph(sheet: _Sheet, graph: Graph, crossings: Mask) -> Mark:
    centres = graph.centres(np.arange(len(graph.colours)))
    inside, clear = sheet.holds(centres), is_clear(graph.colours)
    lines: dict[Pen, list[Array]] = {_CLEAR_EDGE: [], _EDGE: [], _CROSSING: []}
    for edge, a, b in graph.links():
        edge = edge & np.roll(inside, -a) & np.roll(inside, -b)
        crosses, faint = crossings & (a > 0 or b > graph.stride), np.roll(clear, -a)
        for pen, chosen in zip(lines, (faint & ~crosses, ~faint & ~crosses, crosses), strict=True):
            lines[pen].append(centres[_runs(edge & chosen, b - a) + np.array([a, b])])
    return layer(
        *(sheet.strokes(pen, np.concatenate(spans)) for pen, spans in lines.items()),
        sheet.dots(_POINT, centres[~clear]),
    )


def _runs(edge: Mask, step: int) -> Indices:
    """The first and last of each run of edges that are `step` apart, and so make one line."""
    ends = (np.flatnonzero(edge & ~np.roll(edge, shift)) for shift in (step, -step))
    return np.column_stack([at[np.argsort(at % step, kind="stable")] for at in ends])


def _cells(sheet: _Sheet, graph: Graph, materials: Materials) -> Mark:
    # The tracer keeps only edges between different colours, so give each pixel its own.
    index = np.arange(len(graph.colours))
    inside = _Sheet(0, complex(graph.width, graph.height)).holds(graph.centres(index))
    cells = reshape_cells(replace(graph, colours=(index * inside).astype("<u4")), graph, materials)
    return layer(sheet.strokes(_CELL, cells.points[cells.tail].reshape(-1, 2)))


def _splines(sheet: _Sheet, stages: Stages) -> Mark:
    splines, faces, free = stages.splines, stages.faces, ~stages.faces.on_frame
    points = stages.cells.points[splines.node]
    # The methods that move control points all start from the plain splines.
    plain = uniform_curves(splines, faces.confine(points, 0), faces.on_frame)
    curves = plain if stages.decisions else stages.curves
    visible = stages.cells.visible[splines.edge]
    corners = in_corner_pattern(splines, points) & free
    return layer(
        sheet.strokes(_SOFT, _stretches(stages, curves, ~visible)),
        sheet.strokes(_VISIBLE, _stretches(stages, curves, visible)),
        sheet.dots(_POINT, curves.control[free & ~corners]),
        sheet.dots(_CORNER, curves.control[corners]),
    )


def _decisions(sheet: _Sheet, stages: Stages) -> Mark:
    """Each stretch of curve in the colour of what placed it, and the corners that were weighed."""
    assert stages.decisions
    targets, cost = stages.decisions.targets, stages.decisions.corner_cost
    cause = np.select([targets.known > 0.5, targets.firm > 0.5], [2, 1], 0)
    curves, free = stages.curves, ~stages.faces.on_frame
    return layer(
        *(
            sheet.strokes(pen, _stretches(stages, curves, cause == number))
            for number, pen in enumerate((_VOTED, _CLAIMED, _KNOWN))
        ),
        sheet.dots(_REJECTED, curves.middle[np.isfinite(cost) & (cost >= 0)]),
        sheet.dots(_CORNER, curves.middle[(cost < 0) & free]),
    )


def _stretches(stages: Stages, curves: Curves, chosen: Mask) -> Points:
    """The spans from each chosen vertex to the next, but for the frame's."""
    splines = stages.splines
    vertices = np.flatnonzero(chosen & (splines.edge >= 0) & ~stages.faces.on_frame)
    after, knot = splines.after[vertices], curves.knot[vertices]
    # From one vertex's middle to the next one's are two half spans, which meet at the knot.
    leaving, arriving = ((knot + curves.control[vertex]) / 2 for vertex in (vertices, after))
    halves = [curves.middle[vertices], leaving, knot, knot, arriving, curves.middle[after]]
    return np.column_stack(halves).reshape(-1, 3)
