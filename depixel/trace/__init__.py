"""Pixels become a Scene."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from depixel.bitmap import Bitmap
from depixel.options import Options
from depixel.scene import Page, Scene, compose
from depixel.scene.cropping import crop
from depixel.trace.boundaries import cut_boundaries
from depixel.trace.cells import Cells, reshape_cells
from depixel.trace.crossings import resolve_crossings, with_hints, without_diagonals
from depixel.trace.curves import Curves, uniform_curves
from depixel.trace.evidence import Evidence, evidence_at
from depixel.trace.faces import Faces, faces_of
from depixel.trace.fit import fit_curves
from depixel.trace.optimize import optimize
from depixel.trace.patterns import in_corner_pattern
from depixel.trace.regions import assemble
from depixel.trace.similarity import Graph, similarity_graph
from depixel.trace.simplify import simplify
from depixel.trace.splines import Splines, extract_splines

# How much of its neighbours a tile is traced with, in pixels. Few curves feel anything further off.
WRAP_MARGIN = 32


@dataclass(frozen=True)
class Stages:
    """What each of the paper's steps made of a picture."""

    similarity: Graph
    graph: Graph
    cells: Cells
    splines: Splines
    faces: Faces
    curves: Curves


def trace_all(bitmaps: Sequence[Bitmap], options: Options) -> Iterator[Scene]:
    """The Scene of each bitmap, as if it were alone."""
    return (trace(bitmap, options) for bitmap in bitmaps)


def trace(bitmap: Bitmap, options: Options) -> Scene:
    """The Scene of one bitmap, on a page of its size."""
    if bitmap.border == "wrap" and (bitmap.pixels != bitmap.pixels[0, 0]).any():
        return _trace_tile(bitmap, options)
    s = run_stages(bitmap, options)
    boundaries = cut_boundaries(s.cells, s.splines, s.curves)
    spans = simplify(s.splines, s.faces, s.curves, boundaries)
    return assemble(s.graph, s.cells, s.splines, s.curves, boundaries, spans)


def run_stages(bitmap: Bitmap, options: Options) -> Stages:
    """Steps 1 to 5. The picture has a frame unless `border` is clear."""
    similarity = similarity_graph(
        bitmap.pixels, options.similarity, bitmap.border != "clear", bitmap.similar
    )
    if options.curves == "pixels":
        graph = without_diagonals(similarity)
    else:
        graph = with_hints(resolve_crossings(similarity), bitmap.diagonals)
    cells = reshape_cells(graph, similarity)
    splines = extract_splines(graph, cells)
    faces = faces_of(graph, cells, splines)
    curves = _curves(cells, splines, faces, evidence_at(bitmap, faces), options)
    return Stages(similarity, graph, cells, splines, faces, curves)


def _curves(
    cells: Cells, splines: Splines, faces: Faces, evidence: Evidence, options: Options
) -> Curves:
    points = cells.points[splines.node]
    if options.curves == "fit":
        soft, pattern = ~cells.visible[splines.edge], in_corner_pattern(splines, points)
        return fit_curves(splines, faces, soft, pattern, evidence, options.smoothness)
    points = faces.confine(points, 0)
    corners = faces.on_frame | (evidence.corner > 0) | (options.curves == "pixels")
    if options.curves == "paper":
        points = optimize(splines, faces, points, corners, evidence.corner < 0, options.seed)
    return uniform_curves(splines, points, corners)


def _trace_tile(bitmap: Bitmap, options: Options) -> Scene:
    height, width = bitmap.pixels.shape[:2]
    scene = trace(replace(bitmap.padded(WRAP_MARGIN, "wrap"), border="extend"), options)
    return crop(compose([scene], [(-WRAP_MARGIN,) * 2], Page.whole(width, height)))
