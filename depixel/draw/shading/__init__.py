"""Smooth shading: bands of flat colour, clipped to the regions that they shade."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from depixel.arrays import Indices, owners, starts_of
from depixel.draw.flat import flat_shapes
from depixel.draw.outlines import outlines, underlapping
from depixel.draw.shading.bands import Bands, Steps, bands
from depixel.draw.shading.limits import affordable_regions, affordable_veils
from depixel.draw.shading.paper import paper_field
from depixel.draw.shading.patches import Patches, patches
from depixel.draw.shading.samples import Field
from depixel.draw.shading.smooth import smooth_field
from depixel.draw.shading.veils import layers, tints, veils
from depixel.drawing import Copy, Group, Outline, Outlines, Shape
from depixel.options import Options
from depixel.scene import UNIT, Scene

# Bands are drawn in whole tenths of a pixel: their edges are too faint to need more.
_SCALE = 10

# The paper's blur has no slopes steep enough to hide a larger step.
_STEPS = {"smooth": (2, 8), "paper": (2, 2)}


class Shader:
    """Shades the frames of one picture, in their order."""

    def __init__(self, options: Options) -> None:
        self._options = options

    def layers(self, scene: Scene) -> Iterator[Group]:
        return shaded_layers(scene, self._options)


def shaded_layers(scene: Scene, options: Options) -> Iterator[Group]:
    """The translucent shaded areas, the flat picture without them, and the opaque ones over it."""
    alpha, method = scene.colours[:, 3], options.shading
    sides = scene.regions.reshape(-1, 2)[scene.soft]
    shaded = np.zeros(len(alpha), bool)
    shaded[sides[(alpha[sides] >= (255 if method == "paper" else 1)).all(axis=1)]] = True
    if method == "paper":
        field = paper_field(scene, shaded)
    else:
        field = smooth_field(scene, affordable_regions(scene, shaded))
    shaded = np.bincount(field.regions, minlength=len(alpha)) > 0
    opaque, translucent, flat = shaded & (alpha == 255), shaded & (alpha < 255), scene
    if translucent.any():
        found = veils(scene, field, translucent)
        if drawn := _veiled(scene, field, found):
            yield Group("Translucent shading", tuple(drawn.values()))
            repainted = np.isin(found.of_regions, list(drawn))
            flat = replace(scene, colours=scene.colours * ~repainted[:, None])
    yield Group("Colours", flat_shapes(flat, options.layout))
    if opaque.any():
        found = patches(scene, field, np.where(opaque, scene.areas, -1))
        rings = outlines(scene, found.of_regions)
        yield Group("Shading", tuple(_painted(field, found, rings, _STEPS[method]).values()))


def _bands(shapes: Iterable[Shape]) -> Group:
    # Browsers and Cairo clip each band by itself, and the sum makes the clip's edge jagged. An
    # opacity, though it rounds to 255, has them paint the group first and clip it once.
    return Group("Bands", tuple(shapes), 0.9999, transform=(1 / _SCALE, 0, 0, 1 / _SCALE, 0, 0))


def _painted(field: Field, found: Patches, rings: Outlines, steps: Steps) -> dict[int, Group]:
    """Each patch in opaque colours, clipped to its rings."""
    contents = _contents(found, rings, bands(field, field.colours[:, :3], found, steps))
    groups = {}
    for patch, clip in rings.each().items():
        shapes = (Shape(band, (r, g, b, 255)) for (r, g, b), band in contents[patch])
        groups[patch] = Group("Patch", (_bands(shapes),), clip=clip)
    return groups


def _veiled(scene: Scene, field: Field, found: Patches) -> dict[int, Group]:
    """Each translucent area that is within the limit, as layers of opacity.

    A layer is a plain shape if the area has one colour. Otherwise it is a copy of the area's opaque
    painting, clipped to that shape.
    """
    veil, opaque = found.of_regions, scene.colours[:, 3] == 255
    rings = underlapping(scene, veil, opaque)
    contents = _contents(found, rings, layers(field, found))
    colours, varied = tints(field, found)
    copies = varied * np.array([len(each) - 1 for each in contents])
    samples = np.bincount(veil[field.regions] + 1)[1:]
    wanted = np.append(varied & affordable_veils(samples, copies), False)
    paintings = _paintings(scene, field, np.where(wanted[veil], veil, -1)) if wanted.any() else {}
    groups = {}
    for index, clip in rings.each().items():
        shown = [(alpha, band) for (alpha,), band in contents[index] if alpha]
        if index in paintings:
            painting = Copy(Group("Colours", tuple(paintings[index])))
            members = [
                Group("Band", (painting,), _opacity(alpha), _in_pixels(band))
                for alpha, band in shown
            ]
        elif varied[index]:
            continue
        else:
            r, g, b = colours[index].round().astype(int).tolist()
            members = [_bands(Shape(band, (r, g, b, 255), _opacity(a)) for a, band in shown)]
        groups[index] = Group("Veil", tuple(members), clip=clip)
    return groups


def _opacity(alpha: int) -> float:
    # Cairo rounds an opacity down, and others to the nearest level.
    return round(min((alpha + 0.3) / 255, 1), 3)


def _in_pixels(band: Outline) -> Outline:
    rings, own = band.among, band.among.shapes == band.shape
    points, lengths = rings.points[own[owners(rings.starts)]], np.diff(rings.starts)[own]
    scaled = Outlines.straight(np.round(points / _SCALE), starts_of(lengths), rings.shapes[own])
    return Outline(scaled, band.shape)


def _paintings(scene: Scene, field: Field, veil: Indices) -> dict[int, list[Group]]:
    """The patches of each veil, painted as if opaque. Each runs on beneath the later ones."""
    found = patches(scene, field, veil)
    rings = underlapping(scene, found.of_regions, scene.colours[:, 3] == 255, in_order=True)
    owner = dict(zip(found.of_regions.tolist(), veil.tolist(), strict=True))
    paintings: dict[int, list[Group]] = {}
    for patch, group in _painted(field, found, rings, _STEPS["smooth"]).items():
        paintings.setdefault(owner[patch], []).append(group)
    return paintings


def _boxes(rings: Outlines, count: int) -> Outlines:
    """For each shape, a rectangle that covers it."""
    points = np.column_stack([rings.points, rings.controls])
    shape = rings.shapes[owners(rings.starts)].repeat(points.shape[1])
    points = (points.view(float).reshape(-1, 2) * _SCALE // UNIT).astype(int)
    low = np.full((count, 2), points.max(initial=0))
    high = np.full((count, 2), points.min(initial=0))
    np.minimum.at(low, shape, points - 1)
    np.maximum.at(high, shape, points + 2)
    (left, top), (right, bottom) = low.T, high.T
    x, y = np.column_stack([right, right, left, left]), np.column_stack([top, bottom, bottom, top])
    return Outlines.straight(
        (x + 1j * y).ravel() * UNIT, 4 * np.arange(count + 1), np.arange(count)
    )


def _contents(
    found: Patches, rings: Outlines, batches: Iterable[Bands]
) -> list[list[tuple[list[int], Outline]]]:
    """For each patch, the colour and the outline of its base, and then of each band."""
    boxes = _boxes(rings, len(found.bases)).each().values()
    contents = [[base] for base in zip(found.bases.astype(int).tolist(), boxes, strict=True)]
    for batch in batches:
        lengths = np.diff(batch.starts)
        solid = lengths > 2
        points = np.round(batch.points[solid.repeat(lengths)] * _SCALE) * UNIT
        drawn = Outlines.straight(points, starts_of(lengths[solid]), batch.bands[solid])
        colours, owner = batch.colours.tolist(), batch.patches.tolist()
        for band, outline in drawn.each().items():
            contents[owner[band]].append((colours[band], outline))
    return contents
