"""Step 5 by fitting: curves made of the lines, arcs and corners that the pixels suggest.

Lengths are in pixels and widths in cracks. Constants that are not derived were chosen by
measuring generated shapes and by looking at sprites; docs/fitting.md has the method.
"""

import numpy as np

from depixel.kinds import Mask, Points
from depixel.trace.cells import Cells
from depixel.trace.curves import Curves
from depixel.trace.evidence import Evidence, swollen
from depixel.trace.faces import Faces
from depixel.trace.fit.boxes import find_boxes
from depixel.trace.fit.chains import lay_out
from depixel.trace.fit.controls import CLEARANCE, control_points, through_gates
from depixel.trace.fit.corners import slanted_corners
from depixel.trace.fit.fairing import fair
from depixel.trace.fit.junctions import seat
from depixel.trace.fit.runs import find_runs
from depixel.trace.fit.targets import find_targets
from depixel.trace.splines import Splines


def fit_curves(
    cells: Cells,
    splines: Splines,
    faces: Faces,
    soft: Mask,
    pattern: Mask,
    evidence: Evidence,
    smoothness: float,
) -> Curves:
    """`soft` marks vertices that a soft edge leaves, and `pattern` those in a corner pattern."""
    corners, points, tangents = _sketch(cells, splines, faces, soft, pattern, evidence, smoothness)
    control = control_points(splines, faces, corners, points, tangents)
    control = swollen(splines, through_gates(splines, faces, control, evidence), evidence)
    return seat(splines, faces, faces.confine(control, CLEARANCE), corners, evidence.corner > 0)


def _sketch(
    cells: Cells,
    splines: Splines,
    faces: Faces,
    soft: Mask,
    pattern: Mask,
    evidence: Evidence,
    smoothness: float,
) -> tuple[Mask, Points, Points]:
    """The corners, and for each crack a point of its curve and the direction there."""
    runs = find_runs(splines, faces, soft, cells)
    boxes = find_boxes(splines, faces, runs, pattern, smoothness)
    corners = boxes.sharp | slanted_corners(splines, faces, runs, boxes)
    corners = np.where(evidence.corner, evidence.corner > 0, corners) | faces.on_frame
    chains = lay_out(splines, faces, corners)
    targets = find_targets(faces, runs, boxes, corners, chains)
    return corners, *fair(splines, faces, runs, chains, targets, evidence, smoothness)
