"""Where each crack's edge belongs: the windows' votes weighed against the runs' claims."""

from dataclasses import dataclass, fields

import numpy as np

from depixel.kinds import Floats, Mask, Points
from depixel.trace.faces import Faces
from depixel.trace.fit.boxes import Boxes
from depixel.trace.fit.chains import Chains
from depixel.trace.fit.runs import Runs
from depixel.trace.fit.voting import POWER, vote

# A curve leaves a run this far before the step at its end, so a claim does not reach there.
_EASING = 2.5
# Shares of a claim: the width below which a window has no vote, and the one that it votes as.
_VETO, _OWN_VOTE = 0.9, 0.7
# Every crack has a small vote for its own middle.
_PRIOR = 50
# A side of a thin line follows the other side, by this share, if windows this wide fitted there.
_FOLLOWING, _FOLLOWED_WIDTH = 0.3, 15


@dataclass(frozen=True)
class Targets:
    """For each vertex, about the crack that leaves it."""

    shift: Points
    """From its middle to where the edge passes."""
    support: Floats
    """About how wide the windows are that say so."""
    firm: Floats
    """How far its run's claim has prevailed, from 0 to 1."""
    flat: Floats
    """How far it must keep its heading, from 0 to 1."""
    convex: Floats
    """How far it is barred from bulging past its run: -1 to 1, positive to the right."""

    def of(self, vertices: slice) -> "Targets":
        return Targets(*(getattr(self, field.name)[vertices] for field in fields(self)))


def find_targets(faces: Faces, runs: Runs, boxes: Boxes, corners: Mask, chains: Chains) -> Targets:
    claimed = np.ones(len(corners), bool)
    easing = np.minimum(_EASING, (runs.length - 1.5) / 2)
    for end, is_step in (runs.first, runs.after_step), (runs.last, runs.before_step):
        claimed &= ~is_step | corners[end] | (np.abs(faces.middles - faces.lattice[end]) > easing)
    partner = runs.partner
    # A thin line that is flat up to a corner on one side keeps its width on the other.
    claimed |= (
        (partner >= 0) & (boxes.flat & corners[runs.first] & corners[runs.last])[partner]
    ).any(axis=0)
    claim = boxes.claim * claimed
    shift, weight = vote(chains, _VETO * claim)

    follows = (partner >= 0) & (runs.soft | ~runs.soft[partner])
    follows &= weight[partner] > _FOLLOWED_WIDTH ** (POWER + 1)
    shift += _FOLLOWING * (follows * shift[partner]).sum(axis=0)
    weight += _FOLLOWING * (follows * weight[partner]).sum(axis=0)
    # As many windows as they are wide vote for one crack, hence the extra power.
    own = (_OWN_VOTE * claim) ** (POWER + 1)
    weight += own + _PRIOR
    firm = own / weight
    run_firm = np.bincount(runs.first, firm) / np.maximum(np.bincount(runs.first, claimed), 1)
    convex = -runs.turn[runs.first] * (runs.sense > 0) * run_firm[runs.first]
    return Targets(shift / weight, weight ** (1 / (POWER + 1)), firm, boxes.flat * firm, convex)
