"""One picture end to end: a Job in, the bytes of its files out. No file is written here."""

from collections.abc import Callable
from dataclasses import replace
from itertools import product

import numpy as np

from depixel.conversion.arrangement import Arrangement, on_pages, trace_frames, with_tones
from depixel.conversion.artwork import Artwork, artworks, frame_labels
from depixel.conversion.encode import encode, encode_stage
from depixel.conversion.jobs import Event, File, Job, Output, Remark, attempt
from depixel.draw.sizes import check_raster, pixel_size
from depixel.options.formats import FORMATS, SAME
from depixel.read import Picture, read
from depixel.read.keys import may_be_keyed
from depixel.scene import Page

Send = Callable[[Event], None]


def convert(job: Job, send: Send) -> None:
    """A picture's whole way: read, tones, trace, draw, write."""
    with attempt(send):
        picture = read(job.source, job.options)
        if _needs_hard_edges(picture, job):
            job = replace(job, options=replace(job.options, edges="hard"))
            send(Remark("a game may need its exact colours, so edges are hard; see --edges"))
        toned = with_tones(picture, job.options, job.hints, job.atlas)
        first, *_ = arrangements = on_pages(toned, job.options, job.hints)
        for text in (*first.notes, *first.warnings):
            send(Remark(text, is_warning=text in first.warnings))
        # Tracing and writing count as equal shares of the work.
        half = 0.5 / len(arrangements)
        for arranged in (each for each in arrangements if _is_wanted(each, job, send)):
            scenes = trace_frames(arranged, job.options, tick=lambda done: send(done * half))
            drawn = artworks(scenes, picture, job.options, arranged.label)
            for artwork in drawn:
                _write(artwork, job, send, half / len(drawn))
        for output in (output for output in job.outputs if output.path in job.existing):
            _write_atlas(output, first.page, job, send)
        if job.stages:
            _write_stages(arrangements, job, send)


def _needs_hard_edges(picture: Picture, job: Job) -> bool:
    """Whether a game may read the result by its palette, or by a key that no file states."""
    own = job.name.suffix.lower().lstrip(".")
    is_old = own in ("bmp", "pcx", "tga") and any(output.format == own for output in job.outputs)
    if job.options.edges != "auto" or not (is_old or SAME in (job.options.format or ())):
        return False
    return (is_old and picture.palette is not None) or may_be_keyed(picture.frames[0], is_old)


def _is_wanted(arranged: Arrangement, job: Job, send: Send) -> bool:
    """Whether tracing would give any file: one that is missing, and not past the limit."""
    labels = frame_labels(len(arranged.picture.frames), job.options)
    missing = [output for label in labels for output in job.missing(arranged.label + label)]
    are_rasters = all(FORMATS[output.format].is_raster for output in missing)
    with attempt(send):
        if missing and are_rasters and not (job.options.trim or job.options.no_limits):
            check_raster(arranged.page, job.options, len(arranged.picture.frames) // len(labels))
        return bool(missing)
    return False


def _write(artwork: Artwork, job: Job, send: Send, share: float) -> None:
    outputs = job.missing(artwork.label)
    if artwork.lacks_outlines and not artwork.label:
        send(Remark("found no dark lines one pixel thick, so --outline draws no strokes"))
    # The SVG comes first, so that it is safe before a raster can run out of memory.
    formats = [name for name in FORMATS if any(output.format == name for output in outputs)]
    for name in formats:
        with attempt(send):
            data, notes = encode(artwork, name, lambda done: send(done * share / len(formats)))
            for note in notes:
                send(Remark(note))
            for output in (output for output in outputs if output.format == name):
                symbol = output.symbol and output.symbol + artwork.label
                send(File(output.labelled(artwork.label), data, symbol))
                _write_atlas(output, artwork.page, job, send)


def _write_atlas(output: Output, page: Page, job: Job, send: Send) -> None:
    if job.atlas and output.path and output.atlas and output.atlas not in job.existing:
        scale = np.divide(pixel_size(page, job.options), page.size).tolist()
        shift = np.multiply(page.pitch, job.options.padding).tolist()
        send(File(output.atlas, job.atlas.scaled(scale, shift, output.path.name)))


def _write_stages(arrangements: list[Arrangement], job: Job, send: Send) -> None:
    from depixel.stages import stage_svgs

    for arranged in arrangements:
        for cell in (cell for cell in arranged.cells if not cell.squares):
            # A cell that is alone on its page is shown on that page, with its padding.
            (x, y, width, height), (left, top) = arranged.page.view, cell.origin
            view = (x - left, y - top, width, height) if len(arranged.cells) == 1 else None
            svgs = stage_svgs(cell.frames[0], job.options, view)
            for stage, output in product(svgs, job.stages):
                with attempt(send):
                    data = encode_stage(svgs[stage], output.format, job.options)
                    send(File(output.labelled(f"{cell.label}_{stage}"), data))
