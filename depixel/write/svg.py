"""The SVG document: its page, its layers and, for an animation, its frames.

It is put together as text. No user's text reaches it, its shapes can number hundreds of thousands,
and importing svgwrite would take several times as long as tracing a sprite.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

import numpy as np

from depixel.draw.lines import lines
from depixel.draw.offset import offset_line, stretched
from depixel.draw.outlines import Outlines, exact
from depixel.draw.silhouette import silhouette
from depixel.draw.sizes import Paper, paper_for, pixel_size
from depixel.draw.stacking import painted
from depixel.options import Options
from depixel.scene import Page, Scene
from depixel.scene.cropping import crop
from depixel.write.flat import fill, flat_markup
from depixel.write.paths import number, path_data
from depixel.write.shading import shading

_NAMESPACES = 'xmlns="http://www.w3.org/2000/svg" xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape"'

_BLACK, _WHITE = (0, 0, 0, 255), (255, 255, 255, 255)

_STROKE = (
    'fill="none" stroke="#000000" stroke-width=".0625" stroke-linecap="round"'
    ' stroke-linejoin="round"'
)
"""One pixel wide at the default size."""

View = tuple[float, ...]

_PAGE_DECIMALS = 6
"""A scale is multiplied by coordinates in the thousands, so it needs more decimals than they."""


def write_svg(
    scenes: Sequence[Scene], options: Options, *, durations: Sequence[int] = (), loops: int = 0
) -> str:
    """One Scene as a drawing, or several as an animation that plays `loops` times (0: for ever)."""
    page = scenes[0].page
    paper, stretch = paper_for(page, options), _stretch(page, options)
    view: View = tuple(np.multiply(paper.view, (1, stretch, 1, stretch)))
    if options.canvas:
        view = 0, 0, options.canvas, options.canvas
    x, y, width, height = (number(value, _PAGE_DECIMALS) for value in view)
    parts = []
    if options.background:
        box = f'x="{x}" y="{y}" width="{width}" height="{height}"'
        parts.append(_layer("Background", f"<rect {box} {fill(options.background)}/>"))
    clips: dict[str, str] = {}
    for index, scene in enumerate(scenes):
        markup = _frame(scene, options, paper, clips)
        if len(scenes) > 1:
            markup = f"{_timing(index, durations, loops)}\n{markup}"
            display = "none" if index else "inline"
            markup = _layer(f"Frame {index + 1}", markup, f' display="{display}"')
        parts.append(markup)
    # The clips stand outside the layers: one in a hidden frame would clip nothing.
    definitions = ["<defs>", *clips.values(), "</defs>"] if clips else []
    size = _size(page, options, view)
    root = f'<svg {_NAMESPACES} viewBox="{x} {y} {width} {height}" {size}>'
    return "\n".join([root, *definitions, *parts, "</svg>\n"])


def _frame(scene: Scene, options: Options, paper: Paper, clips: dict[str, str]) -> str:
    """A frame's layers. The clips that they refer to are added to `clips`, by id."""
    if (options.canvas or paper.offset) and any(value % 1 for value in scene.page.view):
        scene = crop(scene)  # the viewBox no longer hides the part pixels at its edge
    stretch = _stretch(scene.page, options)
    stroked = options.layout == "lines"

    def drawn(rings: Outlines, colour: tuple[int, ...]) -> str:
        if stroked:
            return _strokes(rings, stretch)
        return "".join(f'<path {fill(colour)} d="{data}"/>' for data in path_data(rings).values())

    layers = {}
    if paper.offset:
        # The sprites of a sheet are stickers of their own.
        in_one = len(scene.labels) == 1
        line = offset_line(silhouette(scene, options), paper.offset, scene.page.aspect, in_one)
        name, colour = ("Cut line", _BLACK) if options.silhouette else ("Border", _WHITE)
        layers[name] = drawn(line, colour)
    if options.silhouette:
        if not paper.offset:
            layers["Silhouette"] = drawn(exact(silhouette(scene, options)), _BLACK)
    elif stroked:
        layers["Lines"] = drawn(lines(painted(scene)[0]), _BLACK)
    elif options.shading == "flat":
        layers["Colours"] = flat_markup(scene, options.layout)
    else:
        layers |= _shaded(scene, options, clips)
    placing = _centring(paper, stretch, options.canvas) if options.canvas else ""
    return "\n".join(_layer(name, markup, placing) for name, markup in layers.items())


def _shaded(scene: Scene, options: Options, clips: dict[str, str]) -> dict[str, str]:
    shaded = shading(scene, options.shading)
    clips.update(shaded.definitions)
    if shaded.repainted.any():
        scene = replace(scene, colours=scene.colours * ~shaded.repainted[:, None])
    layers = {
        "Translucent shading": shaded.beneath,
        "Colours": flat_markup(scene, options.layout),
        "Shading": shaded.above,
    }
    return {name: markup for name, markup in layers.items() if markup or name == "Colours"}


def _strokes(rings: Outlines, stretch: float) -> str:
    points, controls = (np.round(stretched(p, stretch)) for p in (rings.points, rings.controls))
    paths = path_data(replace(rings, points=points, controls=controls)).values()
    group = f'<g {_STROKE} inkscape:label="Strokes">'
    return "\n".join([group, *(f'<path d="{data}"/>' for data in paths), "</g>"])


def _layer(name: str, markup: str, attributes: str = "") -> str:
    return f'<g inkscape:groupmode="layer" inkscape:label="{name}"{attributes}>\n{markup}\n</g>'


def _stretch(page: Page, options: Options) -> float:
    """What heights are multiplied by before they are written.

    The page stretches fills to the shape of the art's pixels, but it would stretch a stroke's
    width too. So lines are written in their true proportions.
    """
    return page.aspect if options.layout == "lines" and abs(page.aspect - 1) > 0.02 else 1


def _size(page: Page, options: Options, view: View) -> str:
    """The root's attributes that say how large it is shown."""
    paper = paper_for(page, options)
    across, down = (options.canvas,) * 2 if options.canvas else paper.size
    length, unit = paper.length or (options.canvas or pixel_size(page, options)[0], "")
    size = f'width="{number(length, 4)}{unit}" height="{number(length * down / across, 4)}{unit}"'
    # An enlarged copy's pixels need not be square, and its sides were rounded one by one.
    if not math.isclose(across * view[3], down * view[2]):
        size += ' preserveAspectRatio="none"'
    return size


def _centring(paper: Paper, stretch: float, side: int) -> str:
    x, y, width, height = paper.view
    across, down = np.divide(paper.size, (width, height)) * side / max(paper.size)
    shift = side / 2 - across * (x + width / 2), side / 2 - down * (y + height / 2)
    values = across, 0, 0, down / stretch, *shift
    return f' transform="matrix({" ".join(number(value, _PAGE_DECIMALS) for value in values)})"'


def _timing(index: int, durations: Sequence[int], loops: int) -> str:
    """SMIL that shows a frame in its turn. All frames change at the same key times, so there is
    never a moment with two of them or with none."""
    times = list(accumulate(durations, initial=0))
    total = max(times[-1], 1)
    steps = [(0, "none")] * (index > 0) + [(times[index], "inline")]
    steps += [(times[index + 1], "none")] * (index < len(durations) - 1)
    key_times = ";".join(f"{time / total:.6f}".rstrip("0").rstrip(".") for time, _ in steps)
    return (
        f'<animate attributeName="display" values="{";".join(value for _, value in steps)}"'
        f' keyTimes="{key_times}" calcMode="discrete" dur="{total}ms"'
        f' repeatCount="{loops or "indefinite"}" fill="freeze"/>'
    )
