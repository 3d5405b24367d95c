"""The flat picture: one path a region, grouped by colour."""

import numpy as np

from depixel.kinds import Indices, Pixels
from depixel.options import Layout
from depixel.scene import Scene
from depixel.scene.outlines import outlines
from depixel.svg.paths import number, path_data

_LUMA = np.array([299, 587, 114])


def fill(colour: tuple[int, ...]) -> str:
    """The attributes that paint RGBA. Three decimals tell all 256 alphas apart."""
    red, green, blue, alpha = colour
    opacity = f' fill-opacity="{number(alpha / 255, 3)}"' if alpha < 255 else ""
    return f'fill="#{red:02x}{green:02x}{blue:02x}"{opacity}'


def paint_order(colours: Pixels) -> tuple[Pixels, Indices]:
    """The distinct colours in the order they are painted, and each region's place in it.

    Translucent colours come first, as they cannot hide anything; then dark before light. The
    order follows from the colours alone, so all frames of an animation share it.
    """
    wide = colours.astype(np.int64)
    key = (wide[:, 3] << 50) | (wide[:, :3] @ _LUMA << 24) | wide[:, :3] @ [1 << 16, 1 << 8, 1]
    _, first, place = np.unique(key, return_index=True, return_inverse=True)
    return colours[first], place


def region_paths(scene: Scene, layout: Layout) -> dict[int, str]:
    """The path data of each region that is not clear."""
    alpha = scene.colours[:, 3]
    shapes = np.where(alpha > 0, np.arange(len(alpha)), -1)
    if layout == "cutout":
        return path_data(outlines(scene, shapes))
    covers = np.where(alpha == 255, paint_order(scene.colours)[1], -1)
    translucent = ((alpha > 0) & (alpha < 255)).any()
    return path_data(outlines(scene, shapes, covers), relative=not translucent)


def shape_paths(scene: Scene) -> list[tuple[list[int], str]]:
    """The RGBA and the path data of each shape, in the order of painting."""
    paths, colours = region_paths(scene, "stacked"), scene.colours.tolist()
    order = sorted(paths, key=paint_order(scene.colours)[1].tolist().__getitem__)
    return [(colours[region], paths[region]) for region in order]


def flat_markup(scene: Scene, layout: Layout) -> str:
    palette, place = paint_order(scene.colours)
    groups: list[list[str]] = [[] for _ in palette]
    places = place.tolist()
    for region, data in region_paths(scene, layout).items():
        groups[places[region]].append(data)
    lines = []
    for colour, paths in zip(palette.tolist(), groups, strict=True):
        if len(paths) == 1:
            lines.append(f'<path {fill(colour)} d="{paths[0]}"/>')
        elif paths:
            joined = '"/>\n<path d="'.join(paths)
            name = "#" + bytes(colour[:3]).hex()
            lines.append(f'<g {fill(colour)} inkscape:label="{name}">\n<path d="{joined}"/>\n</g>')
    return "\n".join(lines)


def silhouette_markup(scene: Scene) -> str:
    """Everything that is not clear, as one black shape."""
    paths = path_data(outlines(scene, np.where(scene.colours[:, 3] > 0, 0, -1)))
    return "".join(f'<path fill="#000000" d="{data}"/>' for data in paths.values())
