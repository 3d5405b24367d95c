"""The SVG document: its page, its layers and, for an animation, its frames.

It is put together as text. No user's text reaches it, its shapes can number hundreds of thousands,
and importing svgwrite would take several times as long as tracing a sprite.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from depixel.options import Options
from depixel.scene import Page, Scene
from depixel.scene.cropping import crop
from depixel.svg.flat import fill, flat_markup, silhouette_markup
from depixel.svg.paths import number
from depixel.svg.shading import shading
from depixel.svg.sizes import pixel_size

_NAMESPACES = 'xmlns="http://www.w3.org/2000/svg" xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape"'

_PAGE_DECIMALS = 6
"""A scale is multiplied by coordinates in the thousands, so it needs more decimals than they."""


def write_svg(
    scenes: Sequence[Scene], options: Options, *, durations: Sequence[int] = (), loops: int = 0
) -> str:
    """One Scene as a drawing, or several as an animation that plays `loops` times (0: for ever)."""
    page = scenes[0].page
    view = (0, 0, options.canvas, options.canvas) if options.canvas else page.view
    x, y, width, height = (number(value, _PAGE_DECIMALS) for value in view)
    parts = []
    if options.background:
        box = f'x="{x}" y="{y}" width="{width}" height="{height}"'
        parts.append(_layer("Background", f"<rect {box} {fill(options.background)}/>"))
    clips: dict[str, str] = {}
    for index, scene in enumerate(scenes):
        markup = _frame(scene, options, clips)
        if len(scenes) > 1:
            markup = f"{_timing(index, durations, loops)}\n{markup}"
            display = "none" if index else "inline"
            markup = _layer(f"Frame {index + 1}", markup, f' display="{display}"')
        parts.append(markup)
    # The clips stand outside the layers: one in a hidden frame would clip nothing.
    definitions = ["<defs>", *clips.values(), "</defs>"] if clips else []
    size = _size(page, options)
    root = f'<svg {_NAMESPACES} viewBox="{x} {y} {width} {height}" {size}>'
    return "\n".join([root, *definitions, *parts, "</svg>\n"])


def _frame(scene: Scene, options: Options, clips: dict[str, str]) -> str:
    """A frame's layers. The clips that they refer to are added to `clips`, by id."""
    placing = _centring(scene.page, options.canvas) if options.canvas else ""
    if options.canvas and any(value % 1 for value in scene.page.view):
        scene = crop(scene)  # the viewBox no longer hides the part pixels at its edge
    if options.silhouette:
        return _layer("Silhouette", silhouette_markup(scene), placing)
    if options.shading == "flat":
        return _layer("Colours", flat_markup(scene, options.layout), placing)
    shaded = shading(scene, options.shading)
    clips.update(shaded.definitions)
    rest = replace(scene, colours=scene.colours * ~shaded.repainted[:, None])
    layers = {
        "Translucent shading": shaded.beneath,
        "Colours": flat_markup(rest, options.layout),
        "Shading": shaded.above,
    }
    return "\n".join(_layer(name, markup, placing) for name, markup in layers.items() if markup)


def _layer(name: str, markup: str, attributes: str = "") -> str:
    return f'<g inkscape:groupmode="layer" inkscape:label="{name}"{attributes}>\n{markup}\n</g>'


def _size(page: Page, options: Options) -> str:
    """The root's attributes that say how large it is shown."""
    across, down = (options.canvas,) * 2 if options.canvas else pixel_size(page, options)
    length, unit = options.size or (across, "")
    size = f'width="{number(length, 4)}{unit}" height="{number(length * down / across, 4)}{unit}"'
    # An enlarged copy's sides were rounded one by one, so it may differ in shape from its art.
    if not options.canvas and not math.isclose(across * page.view[3], down * page.view[2]):
        size += ' preserveAspectRatio="none"'
    return size


def _centring(page: Page, side: int) -> str:
    x, y, width, height = page.view
    scale = side / max(width, height)
    shift = (side / 2 - scale * (x + width / 2), side / 2 - scale * (y + height / 2))
    matrix = " ".join(number(value, _PAGE_DECIMALS) for value in (scale, 0, 0, scale, *shift))
    return f' transform="matrix({matrix})"'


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
