"""Smooth colour: the flat picture, diffused across its soft edges.

How far colour spreads is set region by region. A band in the middle of a ramp gains on one side
what it loses on the other, so it may blend widely. A highlight, a crease or a grain of texture
only loses, so it blends narrowly and keeps its contrast.
"""

from collections.abc import Iterator

import numpy as np

from depixel.arrays import components, packed, starts_of
from depixel.kinds import Floats, Indices, Mask
from depixel.scene import Labels, Scene
from depixel.shade.diffusion import WIDEST, diffuse
from depixel.shade.samples import NO_FIELD, ZOOM, Crossings, Field, crossings, region_image

# A region's reach, as a multiple of its area over the length of its soft edges: if its neighbours
# are all lighter or all darker, and if they balance.
_DETAIL, _BAND = 0.4, 1.2
_NARROWEST = 0.15
# How quickly the reach recovers with the distance from a narrow blend.
_RECOVERY = 0.4
# A shaded region with no more alpha than this is the rim of a shadow or a glow, and fades out.
_FAINT = 48


def smooth_field(scene: Scene, shaded: Mask) -> Field:
    """The smooth colour of the `shaded` regions."""
    palette = _Palette(scene, shaded)
    parts = [_cell(scene, palette, *cell) for cell in _cells(scene, shaded)]
    return Field(*map(np.concatenate, zip(*parts, strict=True))) if parts else NO_FIELD


class _Palette:
    """The shaded regions' colours, and which of them blend. Entry 0 is for all other regions."""

    def __init__(self, scene: Scene, shaded: Mask) -> None:
        self.regions = np.append(-1, np.flatnonzero(shaded))
        self.numbers = np.append(np.cumsum(shaded) * shaded, 0)
        rgba = scene.colours[self.regions]
        rgba[0] = 0
        self.colours = rgba.T.astype(np.float32)
        self.colours[:3] *= self.colours[3] / 255
        self._kinds = np.unique(packed(rgba), return_inverse=True)[1]
        a, b = self.numbers[scene.regions.reshape(-1, 2)[scene.soft].T]
        self._pairs = np.unique(self._key(a, b))

    def _key(self, a: Indices, b: Indices) -> Indices:
        a, b = self._kinds[a], self._kinds[b]
        keys: Indices = np.minimum(a, b) << 32 | np.maximum(a, b)
        return keys

    def same(self, a: Indices, b: Indices) -> Mask:
        same: Mask = self._kinds[a] == self._kinds[b]
        return same

    def blend(self, a: Indices, b: Indices) -> Mask:
        """Whether colour passes between samples of these regions."""
        passes: Mask = a == b
        one, other = a[~passes], b[~passes]
        passes[~passes] = np.isin(self._key(one, other), self._pairs) | self.same(one, other)
        return passes & (a > 0) & (b > 0)


def _cells(scene: Scene, shaded: Mask) -> Iterator[tuple[Labels, Indices]]:
    """Each cell that has shaded regions, with their boundaries."""
    sides = scene.regions.reshape(-1, 2)
    cell = components(len(scene.colours), *sides[(sides >= 0).all(axis=1)].T)
    wanted = np.flatnonzero(np.append(shaded, False)[sides].any(axis=1))
    owner = cell[sides[wanted].max(axis=1)]
    wanted = wanted[np.argsort(owner, kind="stable")]
    starts = starts_of(np.bincount(owner, minlength=cell.max() + 1))
    for labels in scene.labels:
        for own in cell[labels.regions.ravel()[:1]]:
            if starts[own] < starts[own + 1]:
                yield labels, wanted[starts[own] : starts[own + 1]]


def _cell(
    scene: Scene, palette: _Palette, labels: Labels, boundaries: Indices
) -> tuple[Indices, Indices, Floats]:
    across, down = crossings(scene, labels, boundaries)
    shape = tuple(ZOOM * side for side in labels.regions.shape)
    image = region_image(across, palette.numbers, shape)
    translucent = (palette.colours[3, image[image > 0]] < 255).any()
    colours = palette.colours[: 3 + translucent, image]
    _antialias(colours, image, across, palette)
    _antialias(colours.swapaxes(1, 2), image.T, down, palette)
    held = np.zeros(shape, bool)
    if labels.border == "join":
        _hold_edges(colours, held, image, palette.numbers[labels.regions], palette)
    colours = _blended(colours, held, image, palette, labels.border == "wrap")
    rows, columns = np.nonzero(image)
    rgba = np.full((len(rows), 4), 255, np.float32)
    rgba[:, : len(colours)] = colours[:, rows, columns].T
    rgba[:, :3] *= 255 / rgba[:, 3:].clip(0.01)
    places = np.column_stack([columns, rows]) + np.multiply(labels.origin, ZOOM)
    return places.astype(np.int32), palette.regions[image[rows, columns]], rgba.round(2)


def _antialias(colours: Floats, image: Indices, found: Crossings, palette: _Palette) -> None:
    """Mix the samples that a soft boundary cuts through, or the blend would ripple along it."""
    columns = np.rint(found.columns).astype(int).clip(0, image.shape[1] - 1)
    before, after = palette.numbers[found.regions]
    own = image[found.rows, columns]
    other = np.where(own == before, after, before)
    share = (0.5 - np.abs(found.columns - columns)).clip(0) * found.squareness
    share *= palette.blend(before, after) & ((own == before) | (own == after))
    step = (palette.colours[:, other] - palette.colours[:, own])[: len(colours)]
    np.add.at(colours.transpose(1, 2, 0), (found.rows, columns), (step * share).T)


def _hold_edges(
    colours: Floats, held: Mask, image: Indices, pixels: Indices, palette: _Palette
) -> None:
    """Shade each edge of a tile from its own pixels alone, so that it matches any neighbour."""
    for edge in np.s_[0, :], np.s_[-1, :], np.s_[:, 0], np.s_[:, -1]:
        strip = pixels[edge].repeat(ZOOM)
        # Regions that meet inside the tile may be apart in its neighbour, so go by runs.
        runs = np.cumsum(np.append(False, strip[1:] != strip[:-1]))[None]
        ends = np.zeros(runs.shape, bool)
        ends[0, [0, -1]] = True
        flat = palette.colours[: len(colours), strip[None]]
        line = _blended(flat, ends, strip[None], palette, False, runs)[:, 0]
        agrees = strip == image[edge]
        colours[:, *edge][:, agrees] = line[:, agrees]
        held[edge] |= agrees


def _blended(
    flat: Floats,
    held: Mask,
    image: Indices,
    palette: _Palette,
    wraps: bool,
    parts: Indices | None = None,
) -> Floats:
    """The flat colours diffused, and done again more narrowly where a pixel lost its colour."""
    nexts = np.stack([np.roll(image, -1, axis) for axis in (0, 1)])
    if not wraps:
        nexts[0, -1] = nexts[1, :, -1] = 0
    passes = palette.blend(np.broadcast_to(image, nexts.shape), nexts)
    if parts is None:
        parts = (image - image[image > 0].min(initial=image.max()) + 1).clip(0)
    reach = _graded(_reach(image, parts, passes & (image != nexts), palette), passes)
    colours = diffuse(flat, _links(reach, passes), held, wraps)
    centres = np.s_[min(ZOOM // 2, len(image) - 1) :: ZOOM, ZOOM // 2 :: ZOOM]
    for _ in range(_RETRIES):
        drift = np.abs(colours[:, *centres] - palette.colours[: len(flat), image[centres]]).max(
            axis=0
        )
        if drift.max() <= _DRIFT + 4:
            break
        reach[centres] *= (_DRIFT / drift.clip(_DRIFT)) ** _POW
        reach = _graded(reach.clip(_NARROWEST), passes)
        colours = diffuse(flat, _links(reach, passes), held, wraps)
    return colours


_RETRIES, _DRIFT, _POW = 1, 22, 2


def _reach(image: Indices, parts: Indices, soft: Mask, palette: _Palette) -> Floats:
    """How far each sample's region may blend. `soft` has the links from one region to another."""
    axis, rows, columns = np.nonzero(soft)
    ahead = (rows + 1 - axis) % image.shape[0], (columns + axis) % image.shape[1]
    one, other = image[rows, columns], image[ahead]
    # The edge of a tile cuts a region in two, which must count as one.
    cut = palette.same(one, other)
    parts = components(parts.max() + 1, parts[rows, columns][cut], parts[ahead][cut])[parts]
    area = np.bincount(parts.ravel())
    ends = np.append(parts[rows, columns], parts[ahead])
    steps = palette.colours[:, one] - palette.colours[:, other]
    steps = np.hstack([steps, -steps])
    length = np.bincount(ends, np.tile(~cut, 2), len(area))
    net = np.linalg.norm([np.bincount(ends, channel, len(area)) for channel in steps], axis=0)
    gross = np.bincount(ends, np.linalg.norm(steps, axis=0), len(area))
    lopsided = net / (gross + 1e-9)
    own = (area / ZOOM / (length + 1e-9)) / np.maximum(lopsided / _DETAIL, 1 / _BAND)
    reach: Floats = own.clip(_NARROWEST, WIDEST).astype(np.float32)[parts]
    return reach


def _graded(reach: Floats, passes: Mask) -> Floats:
    """The reach, lowered round each narrow blend so that it has no jumps."""
    barrier = np.where(passes, np.float32(_RECOVERY / ZOOM), np.float32(np.inf))
    for _ in range(round(WIDEST / _RECOVERY * ZOOM)):
        offers = [np.roll(reach, -1, axis) + barrier[axis] for axis in (0, 1)]
        offers += [np.roll(reach + barrier[axis], 1, axis) for axis in (0, 1)]
        reach = np.minimum.reduce([reach, *offers])
    return reach


def _links(reach: Floats, passes: Mask) -> Floats:
    """The reach over each sample's links to the next below and on the right."""
    links: Floats = np.stack([reach + np.roll(reach, -1, axis) for axis in (0, 1)]) / 2 * passes
    return links
