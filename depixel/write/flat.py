"""The flat picture: a path for each shape, in groups where neighbours in the stack are alike."""

from collections.abc import Iterable, Iterator
from itertools import groupby

import numpy as np

from depixel.arrays import packed
from depixel.draw.stacking import Coat, cut_out, stacked
from depixel.options import Layout
from depixel.scene import Scene
from depixel.write.paths import number, path_data


def fill(colour: tuple[int, ...]) -> str:
    """The attributes that paint RGBA. Three decimals tell all 256 alphas apart."""
    alpha = colour[3]
    opacity = f' fill-opacity="{number(alpha / 255, 3)}"' if alpha < 255 else ""
    return f'fill="#{bytes(colour[:3]).hex()}"{opacity}'


def shape_paths(scene: Scene) -> list[tuple[list[int], str]]:
    """The RGBA and the path data of each shape, in the order of painting, with no groups."""
    return [
        (coat.colours[shape].tolist(), data)
        for coat in stacked(scene, coats=1)
        for shape, data in path_data(coat.outlines, relative=True).items()
    ]


def flat_markup(scene: Scene, layout: Layout) -> str:
    if layout == "cutout":
        return "\n".join(_coat(cut_out(scene), relative=False))
    return "\n".join(line for coat in stacked(scene) for line in _coat(coat, relative=True))


def _coat(coat: Coat, relative: bool) -> Iterator[str]:
    paths = path_data(coat.outlines, relative)
    colours, veils = coat.colours.copy(), np.where(coat.grouped, coat.colours[:, 3], 255).tolist()
    colours[coat.grouped, 3] = 255
    paints = packed(colours).tolist()
    for alpha, shapes in groupby(paths, veils.__getitem__):
        lines = _by_colour(shapes, paints, paths)
        if alpha == 255:
            yield from lines
        else:
            opacity = alpha / 255
            yield f'<g opacity="{number(opacity, 3)}" inkscape:label="{opacity:.0%} opaque">'
            yield from lines
            yield "</g>"


def _by_colour(shapes: Iterable[int], paints: list[int], data: dict[int, str]) -> Iterator[str]:
    """The markup of some shapes, given each shape's packed colour and path data."""
    for paint, run in groupby(shapes, paints.__getitem__):
        colour, paths = tuple(paint.to_bytes(4, "little")), [data[shape] for shape in run]
        if len(paths) == 1:
            yield f'<path {fill(colour)} d="{paths[0]}"/>'
        else:
            joined = '"/>\n<path d="'.join(paths)
            name = "#" + bytes(colour[:3]).hex()
            yield f'<g {fill(colour)} inkscape:label="{name}">\n<path d="{joined}"/>\n</g>'
