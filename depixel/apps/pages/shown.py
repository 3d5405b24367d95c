"""What both pages show of a conversion, in the form that web/result.js takes."""

import base64
import io
from dataclasses import replace

from PIL import Image

from depixel.arrays import Pixels
from depixel.conversion.arrangement import Arrangement
from depixel.conversion.artwork import Artwork
from depixel.draw.sizes import paper_for, pixel_size
from depixel.options import Options
from depixel.read import Picture


def in_one_file(options: Options) -> Options:
    layout = "cutout" if options.layout == "separate" else options.layout
    return replace(options, split=False, symbols=False, layout=layout)


def source_data(picture: Picture, options: Options) -> dict[str, object]:
    """The source's frames, and where they lie. Boxes are in art pixels."""
    left, top, *sides = picture.page.view
    return {
        "frames": [f"data:image/png;base64,{as_text(_png(frame))}" for frame in picture.frames],
        "durations": picture.durations,
        "pixels": picture.frames[0].shape[1::-1],
        "padding": options.padding,
        # An enlarged copy may show only part of its outermost pixels.
        "window": (left + options.padding, top + options.padding, *sides),
        "background": f"#{bytes(options.background or (0, 0, 0, 0)).hex()}",
    }


def result_data(arrangement: Arrangement, artwork: Artwork) -> dict[str, object]:
    """What the command would say of the result, and what it takes to lay the source under it."""
    paper = paper_for(artwork.page, artwork.options)
    size = (max(paper.size),) * 2 if artwork.options.canvas else paper.size
    x, y, width, height = paper.view
    across, down = width * size[0] / paper.size[0], height * size[1] / paper.size[1]
    return {
        "notes": arrangement.notes + arrangement.warnings,
        "size": pixel_size(artwork.page, artwork.options),
        # All that the SVG shows, and its proportions: art pixels need not be square.
        "view": (x + (width - across) / 2, y + (height - down) / 2, across, down),
        "shape": size[0] / size[1],
    }


def as_text(data: bytes) -> str:
    return base64.b64encode(data).decode()


def _png(pixels: Pixels) -> bytes:
    Image.fromarray(pixels).save(file := io.BytesIO(), "png")
    return file.getvalue()
