"""The lines as a graph: the steps of half a pixel that the boundaries take once drawn in."""

from dataclasses import dataclass

import numpy as np

from depixel.arrays import Indices, Mask, Points, components, cross, owners, sums, unit, walks
from depixel.draw.lines import straight_on
from depixel.draw.strokes.sites import Sites
from depixel.draw.strokes.stops import FREE, Stops
from depixel.scene import OUTSIDE, Scene

# In steps: how much of an arm tells its direction, and the most between a crossing's junctions.
_ARM, _BRIDGE = 6, 6
# In pixels: how far a crossing's arms may start from its middle, and point past that.
_KNOT, _MISS = 1.6, 0.7
_CLOT = 8
"""The steps round two pixels by two. More may be a feature, such as a moustache."""


@dataclass(frozen=True)
class Steps:
    """Side 2k is step k away from its pixel's centre, and side 2k + 1 is the same backwards."""

    sites: Indices
    """All that the steps touch, in order."""
    site_nodes: Indices
    places: Points
    """Of each node: its site's, or the middle of a crossing's several."""
    pixels: Indices
    """The pixel that each side lies in."""
    tails: Indices
    """The node that each side leaves."""
    regions: Indices
    """On each side's right. Both sides have OUTSIDE where they would have the same region."""

    @property
    def on_frame(self) -> Mask:
        """Whether each node is where a line leaves the picture. Others end at a pixel's centre."""
        ends: Mask = np.bincount(self.tails) == 1
        ends[self.tails[::2]] = False
        return ends

    def nodes(self, sites: Indices) -> Indices:
        """The node at each site, or -1."""
        nearest = np.searchsorted(self.sites[:-1], sites)
        return np.where(self.sites[nearest] == sites, self.site_nodes[nearest], -1)


def find_steps(scene: Scene, grid: Sites, ink: Mask, stops: Stops, is_fine: bool) -> Steps:
    """A crossing becomes one node. So does a clot of ink, if the lines are to be fine."""
    at = np.flatnonzero((stops.hubs != FREE) & (stops.anchors != np.roll(stops.anchors, -1)))
    routes = np.array([stops.anchors[at], stops.hubs[at], stops.anchors[at + 1]])
    beside = scene.regions.reshape(-1, 2)[stops.boundaries[at]]
    links = _links(grid, ink)
    start, hub, end = np.hstack([routes, links])
    beside = np.vstack([beside, np.full((links.shape[1], 2), OUTSIDE)])
    # From one centre to the next is two steps.
    first, second = (
        np.where(grid.are_centres(site) & grid.are_centres(hub), (site + hub) // 2, site)
        for site in (start, end)
    )
    routes = np.array([start, first, hub, second, end])
    leg, route = np.nonzero(routes[:-1] != routes[1:])
    tails, heads = routes[leg, route], routes[leg + 1, route]
    outward, size = grid.are_centres(tails), 4 * len(ink)
    keys = np.where(outward, tails * size + heads, heads * size + tails)
    keys, step = np.unique(keys, return_inverse=True)
    # A region that is found on both sides of a step, as a thin line's own is, cancels there.
    count = len(scene.colours) + 1
    pairs, pair = np.unique(step[:, None] * count + beside[route] + 1, return_inverse=True)
    net = np.bincount(pair.ravel(), np.outer(2 * outward - 1, [1, -1]).ravel())
    step, region = np.divmod(pairs[net != 0], count)
    regions = np.full(2 * len(keys), OUTSIDE)
    regions[2 * step + (net[net != 0] < 0)] = region - 1
    sites, tails = np.unique(np.ravel(np.divmod(keys, size), "F"), return_inverse=True)
    places, pixels = grid.places(sites), grid.pixels(keys // size).repeat(2)
    is_own = regions == grid.regions[pixels]
    is_knot = _crossings(places, tails, np.where(is_own, OUTSIDE, regions))
    if is_fine:
        is_knot |= _clots(tails, is_own)
    nodes = components(len(places), *tails[is_knot].reshape(-1, 2).T)
    kept = (nodes[tails[::2]] != nodes[tails[1::2]]).repeat(2)
    places = sums(nodes, places, 0) / np.bincount(nodes)
    return Steps(sites, nodes, places, pixels[kept], nodes[tails[kept]], regions[kept])


def arms(tails: Indices, is_corner: Mask) -> tuple[Indices, Indices]:
    """For each side: the node a few steps on, or a junction or corner before that; and how many
    steps its line has from one of those to the next."""
    sides = np.arange(len(tails))
    plain = np.where((np.bincount(tails)[tails] == 2) & ~is_corner, tails, -1 - sides)
    order, starts = walks(straight_on(plain, np.zeros(len(tails), complex)))
    line, ahead, lengths = owners(starts), np.empty_like(sides), np.empty_like(sides)
    ahead[order] = order[np.minimum(sides + _ARM, starts[line + 1]) - 1]
    lengths[order] = np.diff(starts)[line]
    return tails[ahead ^ 1], lengths


def _crossings(places: Points, tails: Indices, beside: Indices) -> Mask:
    """The sides within each knot of junctions that is left where two lines cross.

    `beside` has the paint on each side's right, or OUTSIDE. A knot that holds all of one stays.
    """
    ahead, lengths = arms(tails, np.zeros(len(tails), bool))
    is_short = (lengths <= _BRIDGE) & (np.bincount(tails)[ahead] > 2)
    inner = is_short & is_short[np.arange(len(tails)) ^ 1]
    knots = components(len(places), *tails[inner].reshape(-1, 2).T)
    middles = sums(knots, places, 0) / np.bincount(knots)
    count = len(middles)
    # A crossing has four arms, which point at its middle and cancel each other.
    knot, starts = knots[tails[~inner]], places[tails[~inner]]
    ways, offsets = unit(places[ahead[~inner]] - starts), starts - middles[knot]
    astray = (np.abs(cross(ways, offsets)) > _MISS) | (np.abs(offsets) > _KNOT)
    crosses = (np.bincount(knot, minlength=count) == 4) & (np.abs(sums(knot, ways, count)) < _MISS)
    crosses[knot[astray]] = False
    crosses[knots[tails[inner & ~np.isin(beside, np.append(beside[~inner], OUTSIDE))]]] = False
    # Among level and upright lines, as between bricks, each junction is meant.
    crosses &= np.bincount(knot, ways.real * ways.imag != 0, count) > 0
    return inner & crosses[knots[tails]]


def _clots(tails: Indices, is_own: Mask) -> Mask:
    """The sides round each bit of ink that is left where a line is two pixels thick.

    `is_own` marks the sides that have their own ink on their right.
    """
    is_rim = is_own.reshape(-1, 2).any(axis=1).repeat(2)
    clot = components(tails.max() + 1, *tails[is_rim].reshape(-1, 2).T)[tails]
    # Unless lines meet there it may be a pupil, and the rim of a solid area is not all steps.
    is_ring = np.bincount(clot, np.bincount(tails, is_rim)[tails] == 1) == 0
    is_clot = is_ring & (np.bincount(clot, is_rim) <= 2 * _CLOT) & (np.bincount(clot, ~is_rim) > 2)
    return is_rim & is_clot[clot]


def _links(grid: Sites, ink: Mask) -> Indices:
    """(3, links): routes from end to end where a line changes colour at a pixel's corner.

    The tracer may have joined the ground across it, and then no boundary goes that way.
    """
    pixels = np.flatnonzero(ink & (grid.regions != OUTSIDE))
    around = grid.around(pixels)
    ring, corners = ink[around], around[1::2]
    is_end = np.zeros_like(ink)
    is_end[pixels] = ring.sum(axis=0) <= 2
    apart = is_end[pixels] & is_end[corners] & ~ring[::2] & ~np.roll(ring[::2], -1, axis=0)
    apart &= (grid.regions[corners] != grid.regions[pixels]) & (grid.regions[corners] != OUTSIDE)
    start, end = grid.centres(pixels[apart.nonzero()[1]]), grid.centres(corners[apart])
    return np.array([start, (start + end) // 2, end])
