"""Smooth shading in plain SVG: bands of flat colour, clipped to the regions that they shade."""

import hashlib

import numpy as np

from depixel.arrays import owners, starts_of
from depixel.scene import DECIMALS, Scene
from depixel.scene.outlines import Outlines, outlines
from depixel.shade.bands import Bands, bands
from depixel.shade.blend import blend
from depixel.shade.patches import patches
from depixel.svg.flat import fill
from depixel.svg.paths import number, path_data

# Bands are written in whole tenths of a pixel: their edges are too faint to need more.
_SCALE = 10

# Browsers and Cairo clip each band by itself, and the sum makes the clip's edge jagged. An opacity,
# though it rounds to 255, has them paint the group first and clip it once.
_GROUP = f'<g transform="scale({number(1 / _SCALE)})" opacity=".9999">'


def shading_markup(scene: Scene) -> tuple[dict[str, str], str]:
    """The clips that the shading needs, by id, and the markup to lay over the flat picture."""
    blended = blend(scene)
    if blended is None:
        return {}, ""
    found = patches(scene, blended)
    shapes = np.full(len(scene.colours), -1)
    shapes[blended.regions] = found.of_pixels
    rings = outlines(scene, shapes)
    contents = [[base] for base in _bases(rings, found.bases.astype(int).tolist())]
    for contours in bands(blended, found):
        colours, owner = contours.colours.tolist(), contours.patches.tolist()
        for band, data in _band_paths(contours).items():
            contents[owner[band]].append(f'<path {fill((*colours[band], 255))} d="{data}"/>')
    clips: dict[str, str] = {}
    lines: list[str] = []
    for patch, data in path_data(rings, relative=True).items():
        # Pictures that share a page can then share an id only if it means the same in both.
        name = "c" + hashlib.sha256(data.encode()).hexdigest()[:12]
        clips[name] = f'<clipPath id="{name}"><path d="{data}"/></clipPath>'
        lines += f'<g clip-path="url(#{name})">{_GROUP}', *contents[patch], "</g></g>"
    return clips, "\n".join(lines)


def _bases(rings: Outlines, colours: list[list[int]]) -> list[str]:
    """For each patch, a rectangle of its base colour that covers it."""
    patch = np.tile(rings.shapes[owners(rings.starts)], 2)
    points = np.append(rings.points, rings.controls).view(float).reshape(-1, 2)
    points = (points * _SCALE // 10**DECIMALS).astype(int)
    low = np.full((len(colours), 2), points.max(initial=0))
    high = np.full((len(colours), 2), points.min(initial=0))
    np.minimum.at(low, patch, points - 1)
    np.maximum.at(high, patch, points + 2)
    return [
        f'<path {fill((*colour, 255))} d="M{left} {top}H{right}V{bottom}H{left}Z"/>'
        for colour, (left, top, right, bottom) in zip(
            colours, np.hstack([low, high]).tolist(), strict=True
        )
    ]


def _band_paths(contours: Bands) -> dict[int, str]:
    lengths = np.diff(contours.starts)
    solid = lengths > 2
    points = np.round(contours.points[solid.repeat(lengths)] * _SCALE) * 10**DECIMALS
    rings = Outlines(points, points, starts_of(lengths[solid]), contours.bands[solid])
    return path_data(rings, relative=True)
