"""Step 5 by fitting: curves made of the lines, arcs and corners that the pixels suggest.

Lengths are in pixels and widths in cracks. docs/fitting.md has the method, and lists the tuned
constants.
"""

from dataclasses import dataclass

from depixel.arrays import Floats
from depixel.trace.cells import Cells
from depixel.trace.curves import Curves
from depixel.trace.faces import Faces
from depixel.trace.fit.built import find_built
from depixel.trace.fit.chains import lay_out
from depixel.trace.fit.claims import find_claims
from depixel.trace.fit.controls import control_points
from depixel.trace.fit.corners import corner_costs
from depixel.trace.fit.fairing import fair
from depixel.trace.fit.junctions import seat
from depixel.trace.fit.runs import find_runs
from depixel.trace.fit.voting import Targets, vote
from depixel.trace.guides import Guides
from depixel.trace.splines import Splines


@dataclass(frozen=True)
class Decisions:
    """Why the curves are as they are, for each vertex and the crack that leaves it."""

    corner_cost: Floats
    targets: Targets


def fit_curves(
    cells: Cells, splines: Splines, faces: Faces, guides: Guides, smoothness: float
) -> tuple[Curves, Decisions]:
    runs = find_runs(cells, splines, faces)
    built = find_built(splines, faces, runs, guides)
    cost = corner_costs(splines, faces, runs, built.corner, guides)
    corners = cost < 0
    claims = find_claims(splines, faces, runs, corners, built, guides, smoothness)
    chains = lay_out(splines, faces, corners, guides)
    targets = vote(chains, claims.width, faces, guides)
    points, tangents = fair(splines, faces, runs, chains, claims, targets, smoothness)
    control = control_points(splines, faces, corners, built.heading, points, tangents, guides)
    curves = seat(splines, faces, control, corners, guides.corner > 0)
    return curves, Decisions(cost, targets)
