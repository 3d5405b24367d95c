"""SVG documents become the pages of a PDF."""

import io
import math
from collections.abc import Iterable
from typing import Any

from depixel.errors import OutputError
from depixel.options.values import UNITS
from depixel.write.raster.document import asked_size, prepared
from depixel.write.raster.draw import draw
from depixel.write.raster.encode import Note
from depixel.write.raster.library import INSTALL, has_cairo
from depixel.write.raster.pixels import image_of
from depixel.write.raster.subset import foreign_part

_LONGEST_SIDE = 14_400
"""In points: common readers open no larger page."""

_DPI, _MOST_PIXELS = 300, 4096**2
"""Of a page that has to be pixels."""


def pdf_file(
    svgs: Iterable[str | bytes],
    size: tuple[float, float] | None = None,
    note: Note = lambda _: None,
) -> bytes:
    """A page for each SVG, of this size in CSS pixels or else of its own."""
    if not has_cairo():
        raise OutputError(f"a PDF needs the Cairo library; {INSTALL}")
    import cairocffi as cairo

    from depixel.write.raster.surface import Surface

    file, notes = io.BytesIO(), {}
    document = cairo.PDFSurface(file, 1, 1)
    document.set_metadata(cairo.PDF_METADATA_CREATOR, "depixel")
    # Cairo leaves out a date that is empty, and the bytes are then the same each time.
    document.set_metadata(cairo.PDF_METADATA_CREATE_DATE, "")
    for svg in svgs:
        shape = size or asked_size(svg)
        across, down = (side * UNITS["pt"] / UNITS["px"] for side in shape)
        if (scale := math.ceil(round(max(across, down) / _LONGEST_SIDE, 6)) or 1) > 1:
            notes["size"] = (
                f"PDF readers open no page over {_LONGEST_SIDE / UNITS['pt']:g} inches a side,"
                f" so the PDF is at a scale of 1:{scale}; print it at {scale}00%"
            )
        page, root = (across / scale, down / scale), prepared(svg, shape)
        document.set_size(*page)
        if part := foreign_part(root):
            dpi = _paint_pixels(svg, document, page)
            notes["pixels"] = (
                f"the PDF holds pixels at {dpi:.0f} dpi, not vectors, because of {part};"
                " Inkscape can save the file as a PDF of vectors"
            )
        else:
            Surface(root, document, page)
        document.show_page()
    document.finish()
    for text in notes.values():
        note(text)
    return file.getvalue()


def _paint_pixels(svg: str | bytes, document: Any, page: tuple[float, float]) -> float:
    """Fills the page with a raster of the SVG, and returns its resolution."""
    import cairocffi as cairo

    per_point = min(
        _DPI / UNITS["pt"], math.sqrt(_MOST_PIXELS / math.prod(page)), 2**14 / max(page)
    )
    width, height = (max(1, round(side * per_point)) for side in page)
    data = bytearray(image_of(draw(svg, (width, height))).tobytes("raw", "BGRa"))
    context = cairo.Context(document)
    context.scale(page[0] / width, page[1] / height)
    context.set_source_surface(cairo.ImageSurface(cairo.FORMAT_ARGB32, width, height, data))
    context.paint()
    return per_point * UNITS["pt"]
