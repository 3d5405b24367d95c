"""The outlines of opaque shapes that have been arranged by part."""

import numpy as np

from depixel.arrays import Indices, Mask, owners
from depixel.draw.mesh import VOID, Mesh, Rings
from depixel.draw.outlines import tucked
from depixel.draw.underlaps.covers import Covers, needed_rings
from depixel.draw.underlaps.trapping import CHOKE, SPREAD
from depixel.drawing import Outlines
from depixel.scene import Page


def on_bases(mesh: Mesh, groups: Indices, details: Indices, page: Page) -> Outlines:
    """Each base is as large as all that lies on it, and each detail keeps its own form. So deleting
    a shape uncovers the part that it lay on, and no scrap of another."""
    own, is_detail = np.arange(len(groups)), details != VOID
    covers = Covers(np.full(len(own), own[-1]))
    # A group's base goes round the whole group. A shape that lies beneath that goes round itself.
    bases = np.minimum(own, groups)
    is_base = bases == own
    rings = _wholes(mesh, bases, is_base, covers)
    # A detail's base goes round the whole detail, and any other shape round itself.
    for into, chosen in (
        (np.where(is_detail, details, own), ~is_base & (~is_detail | (details == own))),
        (own, ~is_base & is_detail & (details != own)),
    ):
        if chosen.any():
            rings = rings.along_with(_wholes(mesh, into, chosen, covers))
    sides, shape = rings.sides, rings.shapes[owners(rings.starts)]
    covered = mesh.shapes[sides ^ 1] > shape
    # Nothing lies beyond the page, and a backdrop should stay a rectangle.
    choked = (mesh.shapes[sides] != shape) & ~covered & ~mesh.along_rim(page)[sides >> 1]
    return tucked(mesh, rings, covers, CHOKE * choked + SPREAD * (covered & is_detail[shape]))


def _wholes(mesh: Mesh, into: Indices, chosen: Mask, covers: Covers) -> Rings:
    """The rings of some shapes, once each shape s has become part of `into[s]`."""
    rings = needed_rings(mesh.merged(into), covers)
    rings = rings.only(chosen[rings.shapes])
    return rings._replace(sides=np.flatnonzero(mesh.between(into))[rings.sides])
