"""A picture's own pixels and the remarks on it, as both pages show them beside a result."""

import base64
import io

from PIL import Image

from depixel.arrays import Pixels
from depixel.conversion.drawings import Drawing
from depixel.draw.sizes import paper_for
from depixel.options import Options
from depixel.read import Picture


def source_data(picture: Picture, drawing: Drawing, options: Options) -> dict[str, object]:
    """What web/drawing.js needs to lay the frames under the drawing. Boxes are in art pixels."""
    paper = paper_for(drawing.page, options)
    size = (max(paper.size),) * 2 if options.canvas else paper.size
    x, y, width, height = paper.view
    across, down = width * size[0] / paper.size[0], height * size[1] / paper.size[1]
    left, top, *sides = picture.page.view
    return {
        "frames": [_address(frame) for frame in picture.frames],
        "durations": picture.durations,
        "pixels": picture.frames[0].shape[1::-1],
        "padding": options.padding,
        # An enlarged copy may show only part of its outermost pixels.
        "window": (left + options.padding, top + options.padding, *sides),
        # All that the SVG shows, and its proportions: art pixels need not be square.
        "view": (x + (width - across) / 2, y + (height - down) / 2, across, down),
        "shape": size[0] / size[1],
        "background": f"#{bytes(options.background or (0, 0, 0, 0)).hex()}",
    }


def remarks(picture: Picture, drawing: Drawing) -> tuple[str, ...]:
    """What the command would say of the picture."""
    return picture.notes + drawing.notes + picture.warnings + drawing.warnings


def _address(pixels: Pixels) -> str:
    Image.fromarray(pixels).save(file := io.BytesIO(), "png")
    return f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"
