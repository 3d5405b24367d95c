"""The SVG document: its page, its layers and, for an animation, its frames.

This is the only module that uses svgwrite. It builds the frame of the document; the shapes, which
can number hundreds of thousands, are put in as ready markup.
"""

import re
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import svgwrite

from depixel.cropping import crop
from depixel.options import Options
from depixel.scene import Page, Scene
from depixel.write.flat import fill, flat_markup, silhouette_markup
from depixel.write.paths import number
from depixel.write.shading import shading_markup

_INKSCAPE = "http://www.inkscape.org/namespaces/inkscape"
_PAGE_DECIMALS = 6


def pixel_size(page: Page, options: Options, upscale: int) -> tuple[int, int]:
    """The size of the PNG."""
    width, height = (max(page.size),) * 2 if options.canvas else page.size
    return width * upscale, height * upscale


def frame_svgs(scenes: Sequence[Scene], options: Options, *, upscale: int) -> list[str]:
    """A still document for each frame."""
    return [write_svg([scene], options, upscale=upscale) for scene in scenes]


def write_svg(
    scenes: Sequence[Scene],
    options: Options,
    *,
    upscale: int,
    durations: Sequence[int] = (),
    loops: int = 0,
) -> str:
    """One Scene as a drawing, or several as an animation that plays `loops` times (0: for ever)."""
    page = scenes[0].page
    view = (0, 0, options.canvas, options.canvas) if options.canvas else page.view
    document = _Document(view, _size(page, options, upscale))
    root = document.drawing
    if options.background:
        x, y, width, height = (number(value, _PAGE_DECIMALS) for value in view)
        paint = fill(options.background)
        rectangle = f'<rect x="{x}" y="{y}" width="{width}" height="{height}" {paint}/>'
        document.layer(root, "Background", rectangle)
    placing = _centring(page, options.canvas) if options.canvas else {}
    for index, scene in enumerate(scenes):
        if options.canvas and any(value % 1 for value in page.view):
            scene = crop(scene)  # the viewBox no longer hides the part pixels at its edge
        parent = root
        if len(scenes) > 1:
            parent = document.layer(root, f"Frame {index + 1}", _timing(index, durations, loops))
            parent["display"] = "none" if index else "inline"
        for name, markup in _layers(scene, options, document.definitions):
            document.layer(parent, name, markup).update(placing)
    return document.text()


def _layers(scene: Scene, options: Options, definitions: dict[str, str]) -> list[tuple[str, str]]:
    """The names and markup of a frame's layers. What they refer to is added to `definitions`."""
    if options.silhouette:
        return [("Silhouette", silhouette_markup(scene))]
    layers = [("Colours", flat_markup(scene, options.layout))]
    if options.shading == "smooth":
        needed, markup = shading_markup(scene)
        definitions.update(needed)
        layers += [("Shading", markup)] if markup else []
    return layers


def _size(page: Page, options: Options, upscale: int) -> tuple[str, str]:
    width, height = (options.canvas,) * 2 if options.canvas else pixel_size(page, options, upscale)
    if options.size is None:
        return str(width), str(height)
    length, unit = options.size
    return number(length, 4) + unit, number(length * height / width, 4) + unit


def _centring(page: Page, side: int) -> dict[str, str]:
    x, y, width, height = page.view
    scale = side / max(width, height)
    shift = (side / 2 - scale * (x + width / 2), side / 2 - scale * (y + height / 2))
    matrix = " ".join(number(value, _PAGE_DECIMALS) for value in (scale, 0, 0, scale, *shift))
    return {"transform": f"matrix({matrix})"}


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


class _Document:
    """An svgwrite drawing whose layers hold ready markup."""

    def __init__(self, view: Sequence[float], size: tuple[str, str]) -> None:
        box = " ".join(number(value, _PAGE_DECIMALS) for value in view)
        # svgwrite's validator is slow, and rejects valid compact numbers.
        self.drawing = svgwrite.Drawing(size=size, viewBox=box, debug=False)
        self.drawing["xmlns:inkscape"] = _INKSCAPE
        self.definitions: dict[str, str] = {}
        """By id. They stand outside the layers: a clip in a hidden frame would clip nothing."""
        self._contents: list[str] = []

    def layer(self, parent: Any, name: str, markup: str) -> Any:
        layer = parent.add(self.drawing.g())
        layer["inkscape:groupmode"], layer["inkscape:label"] = "layer", name
        self._put(layer, markup)
        return layer

    def _put(self, parent: Any, markup: str) -> None:
        parent.add(self.drawing.g(slot=len(self._contents)))
        self._contents.append(markup)

    def text(self) -> str:
        if self.definitions:
            self._put(self.drawing.defs, "\n".join(self.definitions.values()))
        else:
            self.drawing.elements.remove(self.drawing.defs)
        # svgwrite always declares two things that are obsolete.
        frame = re.sub(' (baseProfile|xmlns:ev)="[^"]*"', "", self.drawing.tostring())
        filled = re.sub(r'<g slot="(\d+)" />', lambda m: f"\n{self._contents[int(m[1])]}\n", frame)
        return filled + "\n"
