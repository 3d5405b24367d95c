"""SVG documents become the pages of a PDF, as vectors."""

import io
from collections.abc import Iterable

from depixel.errors import OutputError
from depixel.write.raster.document import asked_size, prepared
from depixel.write.raster.library import INSTALL, has_cairo

_POINTS = 72 / 96
"""In a CSS pixel."""

_LONGEST_SIDE = 2**23 - 1
"""In points: where Cairo's coordinates end."""


def pdf_file(svgs: Iterable[str | bytes], size: tuple[float, float] | None = None) -> bytes:
    """A page for each SVG, of this size in CSS pixels or else of its own."""
    if not has_cairo():
        raise OutputError(f"a PDF needs the Cairo library; {INSTALL}")
    import cairocffi as cairo

    from depixel.write.raster.surface import Surface

    file = io.BytesIO()
    document = cairo.PDFSurface(file, 1, 1)
    document.set_metadata(cairo.PDF_METADATA_CREATOR, "depixel")
    # Cairo leaves out a date that is empty, and the bytes are then the same each time.
    document.set_metadata(cairo.PDF_METADATA_CREATE_DATE, "")
    for svg in svgs:
        across, down = size or asked_size(svg)
        page = across * _POINTS, down * _POINTS
        if max(page) > _LONGEST_SIDE:
            raise OutputError("the page is too large for a PDF; give it a smaller --size")
        document.set_size(*page)
        Surface(prepared(svg, (across, down)), document, page)
        document.show_page()
    document.finish()
    return file.getvalue()
