"""Pixels become a Scene."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from depixel.bitmap import Bitmap
from depixel.options import Options
from depixel.scene import Page, Scene, compose
from depixel.scene.cropping import crop
from depixel.trace.boundaries import cut_boundaries
from depixel.trace.cells import Cells, reshape_cells
from depixel.trace.crossings import between_parts, resolve_crossings, with_hints, without_diagonals
from depixel.trace.crowds import join_nearer
from depixel.trace.curves import Curves, uniform_curves
from depixel.trace.faces import Faces, faces_of
from depixel.trace.fit import Decisions, fit_curves
from depixel.trace.guides import Guides, guides_at, swollen
from depixel.trace.materials import Materials, find_materials
from depixel.trace.notches import open_notches
from depixel.trace.optimize import optimize
from depixel.trace.regions import assemble
from depixel.trace.repeats import drawn_out, shortened
from depixel.trace.similarity import Graph, similarity_graph
from depixel.trace.simplify import simplify
from depixel.trace.splines import Splines, extract_splines
from depixel.trace.split import split
from depixel.trace.stack import WRAP_MARGIN, stacks


@dataclass(frozen=True)
class Stages:
    """What each of the paper's steps made of a picture."""

    similarity: Graph
    materials: Materials
    graph: Graph
    cells: Cells
    splines: Splines
    faces: Faces
    curves: Curves
    decisions: Decisions | None = None


def trace(bitmap: Bitmap, options: Options) -> Scene:
    """The Scene of one bitmap, on a page of its size."""
    return next(trace_all([bitmap], options))


def trace_all(bitmaps: Sequence[Bitmap], options: Options) -> Iterator[Scene]:
    """The Scene of each bitmap, the same as if it were alone."""
    for groups in stacks(bitmaps):
        scenes: dict[int, Scene] = {}
        for group in groups:
            short = [shortened(bitmaps[number]) for number in group]
            traced = _trace_stack([bitmap for bitmap, _ in short], options)
            for number, (_, kept), scene in zip(group, short, traced, strict=True):
                scenes[number] = drawn_out(scene, *kept) if kept else scene
        yield from (scenes[number] for number in sorted(scenes))


def _trace_stack(bitmaps: list[Bitmap], options: Options) -> Iterator[Scene]:
    wraps = bitmaps[0].border == "wrap"
    s = run_stages([b.padded(WRAP_MARGIN, "wrap") if wraps else b for b in bitmaps], options)
    boundaries = cut_boundaries(s.cells, s.splines, s.curves)
    spans = simplify(s.splines, s.faces, s.curves, boundaries)
    whole = assemble(
        s.graph,
        s.materials,
        s.cells,
        s.splines,
        s.curves,
        boundaries,
        spans,
        options.shading != "flat",
    )
    scenes = split(whole, s.graph.stack.cut(whole.labels[0].regions), bitmaps[0].border)
    return map(_tile, scenes) if wraps else scenes


def _tile(scene: Scene) -> Scene:
    """A Scene without the margin of neighbours that it was traced with."""
    height, width = (side - 2 * WRAP_MARGIN for side in scene.labels[0].regions.shape)
    uncut = compose([scene], [(-WRAP_MARGIN,) * 2], Page.whole(width, height))
    tile = crop(uncut)
    return replace(tile, labels=(replace(tile.labels[0], uncut=uncut),))


def run_stages(bitmaps: Sequence[Bitmap], options: Options) -> Stages:
    """Steps 1 to 5, for bitmaps that share `border` and `similar`.

    Each has a frame unless its border is clear.
    """
    framed, similar = bitmaps[0].border != "clear", bitmaps[0].similar
    similarity = similarity_graph([b.pixels for b in bitmaps], options.similarity, framed, similar)
    materials = find_materials(similarity)
    if options.curves == "pixels":
        graph = without_diagonals(similarity)
    else:
        graph = resolve_crossings(similarity)
        if options.curves == "fit":
            graph = between_parts(open_notches(join_nearer(graph)), similarity, materials)
        graph = with_hints(graph, [b.diagonals for b in bitmaps])
    cells = reshape_cells(graph, similarity, materials)
    splines = extract_splines(graph, cells, by_parts=options.curves == "fit")
    faces = faces_of(graph, cells, splines)
    guides = guides_at(bitmaps, graph, cells, splines, faces)
    if options.curves == "fit":
        fitted = fit_curves(cells, splines, faces, guides, options.smoothness)
        return Stages(similarity, materials, graph, cells, splines, faces, *fitted)
    curves = _curves(cells, splines, faces, guides, options)
    return Stages(similarity, materials, graph, cells, splines, faces, curves)


def _curves(
    cells: Cells, splines: Splines, faces: Faces, guides: Guides, options: Options
) -> Curves:
    points = cells.points[splines.node]
    if options.curves == "pixels":
        return uniform_curves(splines, points, np.ones(len(points), bool))
    points = faces.confine(swollen(splines, points, guides), 0)
    corners = faces.on_frame | (guides.corner > 0)
    if options.curves == "paper":
        points = optimize(splines, faces, points, corners, guides.corner < 0, options.seed)
    return uniform_curves(splines, points, corners)
