"""Smooth shading in plain SVG: bands of flat colour, clipped to the regions that they shade."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from depixel.arrays import Indices, Mask, owners, starts_of
from depixel.draw.outlines import Outlines, outlines, underlapping
from depixel.draw.shading.bands import Bands, Steps, bands
from depixel.draw.shading.limits import affordable_regions, affordable_veils
from depixel.draw.shading.paper import paper_field
from depixel.draw.shading.patches import Patches, patches
from depixel.draw.shading.samples import Field
from depixel.draw.shading.smooth import smooth_field
from depixel.draw.shading.veils import layers, tints, veils
from depixel.scene import DECIMALS, Scene
from depixel.write.flat import fill
from depixel.write.paths import number, path_data

# Bands are written in whole tenths of a pixel: their edges are too faint to need more.
_SCALE = 10
_SHRINK = f'transform="scale({number(1 / _SCALE)})"'

# Browsers and Cairo clip each band by itself, and the sum makes the clip's edge jagged. An opacity,
# though it rounds to 255, has them paint the group first and clip it once.
_GROUP = f'<g inkscape:label="Bands" {_SHRINK} opacity=".9999">'

# Inkscape 1.2 follows no plain href.
_XLINK = ' xmlns:xlink="http://www.w3.org/1999/xlink"'

# The paper's blur has no slopes steep enough to hide a larger step.
_STEPS = {"smooth": (2, 8), "paper": (2, 2)}


@dataclass(frozen=True)
class Shading:
    definitions: dict[str, str]
    """What the markup refers to, by id."""
    beneath: str
    """The translucent areas. They go under the flat picture, which must leave them out."""
    above: str
    """The opaque areas, to be laid over the flat picture."""
    repainted: Mask
    """The regions to leave out."""


def shading(scene: Scene, method: str) -> Shading:
    """The markup for "smooth" or "paper" shading."""
    alpha = scene.colours[:, 3]
    sides = scene.regions.reshape(-1, 2)[scene.soft]
    shaded = np.zeros(len(alpha), bool)
    shaded[sides[(alpha[sides] >= (255 if method == "paper" else 1)).all(axis=1)]] = True
    if method == "paper":
        field = paper_field(scene, shaded)
    else:
        field = smooth_field(scene, affordable_regions(scene, shaded))
    shaded = np.bincount(field.regions, minlength=len(alpha)) > 0
    opaque, translucent = shaded & (alpha == 255), shaded & (alpha < 255)
    ids = _Definitions()
    above, beneath, repainted = "", "", translucent
    if opaque.any():
        found = patches(scene, field, np.where(opaque, scene.areas, -1))
        rings = outlines(scene, found.of_regions)
        above = "\n".join(_painted(field, found, rings, _STEPS[method], ids).values())
    if translucent.any():
        found = veils(scene, field, translucent)
        drawn = _veiled(scene, field, found, ids)
        beneath, repainted = "\n".join(drawn.values()), np.isin(found.of_regions, list(drawn))
    return Shading(ids, beneath, above, repainted)


class _Definitions(dict[str, str]):
    def add(self, tag: str, content: str, attributes: str = "") -> str:
        # Pictures that share a page can then share an id only if it means the same in both.
        name = "c" + hashlib.sha256(content.encode()).hexdigest()[:12]
        self[name] = f'<{tag} id="{name}"{attributes}>{content}</{tag}>'
        return name

    def clip(self, data: str, attributes: str = "") -> str:
        """The attribute that clips to a path."""
        name = self.add("clipPath", f'<path {attributes}d="{data}"/>')
        return f'clip-path="url(#{name})"'


def _painted(
    field: Field, found: Patches, rings: Outlines, steps: Steps, ids: _Definitions
) -> dict[int, str]:
    """Each patch in opaque colours, clipped to its rings."""
    boxes = _boxes(rings, len(found.bases))
    contents = _paths(found, boxes, bands(field, field.colours[:, :3], found, steps))
    groups = {}
    for patch, data in path_data(rings, relative=True).items():
        lines = (f'<path {fill((*colour, 255))} d="{band}"/>' for colour, band in contents[patch])
        groups[patch] = "\n".join(
            [f'<g inkscape:label="Patch" {ids.clip(data)}>{_GROUP}', *lines, "</g></g>"]
        )
    return groups


def _veiled(scene: Scene, field: Field, found: Patches, ids: _Definitions) -> dict[int, str]:
    """Each translucent area that is within the limit, as layers of opacity.

    A layer is a plain path if the area has one colour. Otherwise it is a copy of the area's opaque
    painting, clipped to that path.
    """
    veil, opaque = found.of_regions, scene.colours[:, 3] == 255
    rings = underlapping(scene, veil, opaque)
    contents = _paths(found, _boxes(rings, len(found.bases)), layers(field, found))
    colours, varied = tints(field, found)
    copies = varied * np.array([len(each) - 1 for each in contents])
    samples = np.bincount(veil[field.regions] + 1)[1:]
    wanted = np.append(varied & affordable_veils(samples, copies), False)
    paintings = (
        _paintings(scene, field, np.where(wanted[veil], veil, -1), ids) if wanted.any() else {}
    )
    groups = {}
    for index, data in path_data(rings, relative=True).items():
        # Cairo rounds an opacity down, and others to the nearest level.
        shown = [(number(min((a + 0.3) / 255, 1), 3), band) for (a,), band in contents[index] if a]
        if index in paintings:
            name = ids.add("g", "\n".join(paintings[index]), ' inkscape:label="Colours"')
            lines = [
                f'<g inkscape:label="Band" {ids.clip(band, _SHRINK + " ")} opacity="{opacity}">'
                f'<use xlink:href="#{name}"/></g>'
                for opacity, band in shown
            ]
        elif varied[index]:
            continue
        else:
            tint = fill((*colours[index].round().astype(int).tolist(), 255))
            paths = (
                f'<path {tint} fill-opacity="{opacity}" d="{band}"/>' for opacity, band in shown
            )
            lines = [_GROUP, *paths, "</g>"]
        start = f'<g inkscape:label="Veil" {ids.clip(data)}{_XLINK * (index in paintings)}>'
        groups[index] = "\n".join([start, *lines, "</g>"])
    return groups


def _paintings(
    scene: Scene, field: Field, veil: Indices, ids: _Definitions
) -> dict[int, list[str]]:
    """The patches of each veil, painted as if opaque. Each runs on beneath the later ones."""
    found = patches(scene, field, veil)
    rings = underlapping(scene, found.of_regions, scene.colours[:, 3] == 255, in_order=True)
    owner = dict(zip(found.of_regions.tolist(), veil.tolist(), strict=True))
    paintings: dict[int, list[str]] = {}
    for patch, markup in _painted(field, found, rings, _STEPS["smooth"], ids).items():
        paintings.setdefault(owner[patch], []).append(markup)
    return paintings


def _boxes(rings: Outlines, count: int) -> list[str]:
    """For each shape, the path data of a rectangle that covers it."""
    points = np.column_stack([rings.points, rings.controls])
    shape = rings.shapes[owners(rings.starts)].repeat(points.shape[1])
    points = points.view(float).reshape(-1, 2)
    points = (points * _SCALE // 10**DECIMALS).astype(int)
    low, high = (
        np.full((count, 2), points.max(initial=0)),
        np.full((count, 2), points.min(initial=0)),
    )
    np.minimum.at(low, shape, points - 1)
    np.maximum.at(high, shape, points + 2)
    corners = np.hstack([low, high]).tolist()
    return [f"M{left} {top}H{right}V{bottom}H{left}Z" for left, top, right, bottom in corners]


def _paths(
    found: Patches, boxes: list[str], batches: Iterable[Bands]
) -> list[list[tuple[list[int], str]]]:
    """For each patch, the colour and the path data of its base, and then of each band."""
    contents = [[base] for base in zip(found.bases.astype(int).tolist(), boxes, strict=True)]
    for batch in batches:
        lengths = np.diff(batch.starts)
        solid = lengths > 2
        points = np.round(batch.points[solid.repeat(lengths)] * _SCALE) * 10**DECIMALS
        rings = Outlines.straight(points, starts_of(lengths[solid]), batch.bands[solid])
        colours, owner = batch.colours.tolist(), batch.patches.tolist()
        for band, data in path_data(rings, relative=True).items():
            contents[owner[band]].append((colours[band], data))
    return contents
