"""Shapes are gathered by their parts, as an illustrator would group them.

A part's largest shape is its base, and is drawn as large as the whole part. The part's other shades
lie on that, and so do its details: smaller parts that are set into it, such as spots and eyes.
"""

from typing import NamedTuple

import numpy as np

from depixel.arrays import LUMA, Floats, Indices, Mask, Pixels, greatest_of_each
from depixel.draw.mesh import VOID, Mesh

# A detail has at most this share of its host's area, and at least this share of its edge there.
_DETAIL_AREA, _DETAIL_EDGE = 1 / 2, 1 / 3
# An outline is thinner than this on average, in pixels, and has this share of its edge on lighter
# colours. A backdrop has this share of its edge on the page's.
_OUTLINE_WIDTH, _OUTLINE_EDGE, _BACKDROP_EDGE = 2, 0.8, 0.2

# A cap that has gained its shaded half may then hold a spot that neither half could.
_ROUNDS = 3


class Order(NamedTuple):
    places: Indices
    """Each shape's place in the order of painting. The shapes of a part that have one paint share
    a place. The other arrays have an entry for each place."""
    groups: Indices
    """The base of its group, which is one part with its details."""
    details: Indices
    """The base of the detail that it belongs to, or VOID."""


def arranged(mesh: Mesh, colours: Pixels, paints: Indices, parts: Indices, rim: Mask) -> Order:
    """Every shape needs an edge. `rim` marks the spans along the edge of the page."""
    areas, boxes, light = mesh.areas(len(parts)), mesh.boxes(len(parts)), colours[:, :3] @ LUMA
    # From here on a part is known by its base.
    base = group = greatest_of_each(parts, areas)[parts]
    detail = np.full(len(parts), VOID)
    for _ in range(_ROUNDS):
        hosts, through = _ancestors(_hosts(mesh, group, light, areas, boxes, rim))
        if (through == VOID).all():
            break
        group, detail = hosts[group], np.where(through[group] == VOID, detail, through[group])
    is_detail, is_shade = detail != VOID, paints != paints[base]
    # What goes round a base, as an outline in a darker shade does, lies beneath it.
    beneath = ~is_detail & is_shade & (boxes >= boxes[:, base]).all(axis=0)
    # The other shapes of a part are united where they have one paint. A pair is a complex number.
    alike = np.where(beneath, -1 - np.arange(len(parts)), base) + 1j * paints
    _, examples, united = np.unique(alike, return_index=True, return_inverse=True)
    # Large things come first, so that what encloses lies beneath.
    by_group = -box_areas(boxes, group), light[group], group
    details_last = np.select([beneath, is_detail], [0, 2], 1)
    by_detail = -box_areas(boxes, detail + 1), detail
    bases_first = united != united[np.where(is_detail, detail, group)]
    keys = *by_group, details_last, *by_detail, bases_first, -box_areas(boxes, united)
    order = examples[np.lexsort(np.array(keys)[::-1, examples])]
    places = np.argsort(united[order])[united]
    return Order(places, places[group[order]], np.append(places, VOID)[detail[order]])


def box_areas(boxes: Floats, sets: Indices) -> Floats:
    """For each shape, the area of the box round all the shapes of its set."""
    whole = np.full((4, sets.max(initial=0) + 1), -np.inf)
    for limit, reach in zip(whole, boxes, strict=True):
        np.maximum.at(limit, sets, reach)
    width, height = (whole[:2] + whole[2:])[:, sets]
    return (width * height).round(4)


def _hosts(
    mesh: Mesh, groups: Indices, light: Indices, areas: Floats, boxes: Floats, rim: Mask
) -> Indices:
    """The group that each group is a detail of, or else itself. Outlines and backdrops touch all
    sorts of things, so they have no details."""
    count, own = len(groups), np.append(groups, VOID)[mesh.shapes]
    other = own.reshape(-1, 2)[:, ::-1].ravel()
    (sides,) = ((own != VOID) & (own != other)).nonzero()
    own, other, lengths = own[sides], other[sides], mesh.chords()[sides >> 1]
    edge, on_lighter, on_rim = (
        np.bincount(own, lengths * chosen, count)
        for chosen in (1, (other == VOID) | (light[other] > light[own]), rim[sides >> 1])
    )
    areas, extents = np.bincount(groups, areas, count).astype(float), box_areas(boxes, groups)
    is_outline = (2 * areas < _OUTLINE_WIDTH * edge) & (on_lighter > _OUTLINE_EDGE * edge)
    is_backdrop = on_rim > _BACKDROP_EDGE * edge
    room = np.append(_DETAIL_AREA * areas * ~(is_outline | is_backdrop), -np.inf)
    fits = (areas[own] < room[other]) & (extents[own] < extents[other]) & ~is_backdrop[own]
    pairs, pair = np.unique(own[fits] * count + other[fits], return_inverse=True)
    (detail, host), shared = np.divmod(pairs, count), np.bincount(pair, lengths[fits]).astype(float)
    best = greatest_of_each(detail, shared)
    best = best[shared[best] >= _DETAIL_EDGE * edge[detail[best]]]
    hosts = np.arange(count)
    hosts[detail[best]] = host[best]
    return hosts


def _ancestors(hosts: Indices) -> tuple[Indices, Indices]:
    """Each group's last host, and the one before that: VOID for a group with no host."""
    before = own = np.arange(len(hosts))
    while (climbs := hosts[hosts[before]] != hosts[before]).any():
        before = np.where(climbs, hosts[before], before)
    return hosts[before], np.where(hosts == own, VOID, before)
