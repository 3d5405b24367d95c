"""Smooth colour: the flat picture, blended across its soft edges, one cell at a time."""

from collections.abc import Iterator

import numpy as np

from depixel.arrays import Floats, Indices, Mask, components, starts_of
from depixel.draw.shading.blending import REACH, Palette, blended
from depixel.draw.shading.samples import NO_FIELD, ZOOM, Crossings, Field, crossings, region_image
from depixel.scene import Labels, Scene

# A shaded region with no more alpha than this is the rim of a shadow or a glow, and fades out.
_FAINT = 48


def smooth_field(scene: Scene, shaded: Mask) -> Field:
    """The smooth colour of the `shaded` regions."""
    palette = Palette(scene, shaded)
    parts = [_cell(scene, palette, *cell) for cell in _cells(scene, shaded)]
    return Field(*map(np.concatenate, zip(*parts, strict=True))) if parts else NO_FIELD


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
    scene: Scene, palette: Palette, labels: Labels, boundaries: Indices
) -> tuple[Indices, Indices, Floats]:
    """The arrays of one cell's Field."""
    across, down = crossings(scene, labels, boundaries)
    image = region_image(across, palette.numbers, np.multiply(labels.regions.shape, ZOOM))
    translucent = (palette.colours[3, image[image > 0]] < 255).any()
    flat = palette.colours[: 3 + translucent, image]
    _antialias(flat, image, across, palette)
    _antialias(flat.swapaxes(1, 2), image.T, down, palette)
    if translucent:
        faint = palette.colours[3, image] <= _FAINT
        flat[:, faint] *= _fading(image, scene.colours[labels.regions, 3] == 0)[faint]
    held = np.zeros(image.shape, bool)
    if labels.border == "join":
        _hold_edges(flat, held, image, palette.numbers[labels.regions], palette)
    margin = REACH * ZOOM * (labels.border == "wrap")
    colours = _wrapped(flat, held, image, palette, margin)

    rows, columns = np.nonzero(image)
    rgba = np.full((len(rows), 4), 255, np.float32)
    rgba[:, : len(colours)] = colours[:, rows, columns].T
    if translucent:
        rgba[:, :3] *= 255 / rgba[:, 3:].clip(0.01)
    places = np.column_stack([columns, rows]) + np.multiply(labels.origin, ZOOM)
    regions = palette.regions.astype(np.int32)[image[rows, columns]]
    return places.astype(np.int32), regions, rgba.clip(0, 255).round(2)


def _antialias(flat: Floats, image: Indices, found: Crossings, palette: Palette) -> None:
    """Mix the samples that a soft boundary cuts through, or the blend would ripple along it."""
    columns = np.rint(found.columns).astype(int).clip(0, image.shape[1] - 1)
    before, after = palette.numbers[found.regions]
    own = image[found.rows, columns]
    other = np.where(own == before, after, before)
    share = (0.5 - np.abs(found.columns - columns)).clip(0) * found.squareness
    share *= palette.blend(before, after) & ((own == before) | (own == after))
    step = (palette.colours[:, other] - palette.colours[:, own])[: len(flat)]
    np.add.at(flat.transpose(1, 2, 0), (found.rows, columns), (step * share).T)


def _hold_edges(
    flat: Floats, held: Mask, image: Indices, pixels: Indices, palette: Palette
) -> None:
    """Shade each edge of a tile from its own pixels alone, so that it matches any neighbour."""
    for edge, inner in zip(_edges(0), _edges(1), strict=True):
        strip = pixels[edge].repeat(ZOOM)[None]
        # Regions that meet inside the tile may be apart in its neighbour, so go by runs.
        runs = np.cumsum(np.diff(strip, prepend=0) != 0)[None]
        corners = np.zeros(strip.shape, bool)
        corners[0, [0, 1, -2, -1]] = True
        line = blended(palette.colours[: len(flat), strip], corners, strip, runs, palette)[:, 0]
        # Two rows are held, since bands carry on the slope between them.
        for row in edge, inner:
            agrees = palette.blend(strip[0], image[row])
            flat[:, *row][:, agrees] = line[:, agrees]
            held[row] |= agrees


def _edges(depth: int) -> list[tuple[int | slice, int | slice]]:
    """The indices of the four lines that lie so far in from an image's edges."""
    return [np.s_[depth, :], np.s_[-1 - depth, :], np.s_[:, depth], np.s_[:, -1 - depth]]


def _wrapped(flat: Floats, held: Mask, image: Indices, palette: Palette, margin: int) -> Floats:
    """The colours blended with a margin of samples from the opposite edges."""
    height, width = image.shape
    if margin:
        flat = np.pad(flat, [(0, 0), (margin, margin), (margin, margin)], "wrap")
        held, image = np.pad(held, margin, "wrap"), np.pad(image, margin, "wrap")
    parts = (image - image[image > 0].min(initial=image.max()) + 1).clip(0)
    colours = blended(flat, held, image, parts, palette)
    return colours[:, margin : margin + height, margin : margin + width]


def _fading(image: Indices, clear: Mask) -> Floats:
    """For each sample, a share that rises from 0 beside transparency to 1 a pixel further in."""

    def grown(mask: Mask) -> Mask:
        p = np.pad(mask, 1)
        return mask | p[2:, 1:-1] | p[:-2, 1:-1] | p[1:-1, 2:] | p[1:-1, :-2]

    near = grown(clear).repeat(ZOOM, axis=0).repeat(ZOOM, axis=1) & (image == 0)
    share = np.ones(image.shape, np.float32)
    for _ in range(2):
        near = grown(near)
        share -= near / 2
    return share
