"""One picture end to end: a Job in, the bytes of its files out. Nothing is written here."""

from collections.abc import Callable

import numpy as np

from depixel.conversion.drawings import Drawing, drawings
from depixel.conversion.encode import Encoder, converted, notes_on
from depixel.conversion.jobs import Event, File, Job, Output, Remark, attempt
from depixel.draw.sizes import check_raster, pixel_size
from depixel.options.formats import FORMATS
from depixel.read import Picture, read

Send = Callable[[Event], None]


def convert(job: Job, send: Send) -> None:
    with attempt(send):
        picture = read(job.source, job.options)
        _remark(picture, send)
        parts = list(drawings(picture, job.options, job.hints, job.atlas))
        _remark(parts[0], send)
        for text in notes_on(parts[0], {output.format for output in job.outputs}, job.options):
            send(Remark(text))
        for drawing in parts:
            _draw(drawing, job, send, 1 / len(parts))
        if any(output.stages for output in job.outputs):
            _show_stages(parts, job, send)


def _remark(about: Picture | Drawing, send: Send) -> None:
    for text in about.notes + about.warnings:
        send(Remark(text, text in about.warnings))


def _draw(drawing: Drawing, job: Job, send: Send, share: float) -> None:
    page, options, count, wanted = drawing.page, job.options, len(drawing.frames), {}
    for name, format in FORMATS.items():
        outputs = (o for o in job.outputs if o.format == name and not o.stages)
        if paths := [p for o in outputs if (p := o.labelled(drawing.label)) not in job.existing]:
            with attempt(send):
                if format.is_raster and not options.no_limits:
                    check_raster(page, options, count)
                wanted[name] = paths
    if not wanted:
        return
    # Tracing and each format count as equal shares of the work.
    step = share / (1 + len(wanted)) / len(drawing.frames)
    scenes = drawing.scenes(job.options, lambda done: send(step * count * done))
    encoder = Encoder(drawing, scenes, options)
    for name, paths in wanted.items():
        with attempt(send):
            data = encoder.file(name, lambda done: send(step * done))
            for path in paths:
                send(File(path, data))
                if job.atlas and path and (beside := job.atlas_beside(Output(name, path))):
                    scale = np.divide(pixel_size(page, options), page.size).tolist()
                    shift = np.multiply(page.pitch, options.padding).tolist()
                    send(File(beside, job.atlas.scaled(scale, shift, path.name)))


def _show_stages(parts: list[Drawing], job: Job, send: Send) -> None:
    from depixel.stages import stage_svgs

    cells = [(cell, part) for part in parts if not part.frames[0] for cell in part.cells]
    for cell, part in (pair for pair in cells if not pair[0].squares):
        # A cell that is alone on its page is shown on that page, with its padding.
        x, y, width, height = part.page.view
        view = (
            (x - cell.origin[0], y - cell.origin[1], width, height)
            if len(part.cells) == 1
            else None
        )
        for stage, svg in stage_svgs(cell.frames[0], job.options, view).items():
            for output in (output for output in job.outputs if output.stages):
                with attempt(send):
                    data = converted(svg, output.format, job.options)
                    send(File(output.labelled(f"{cell.label}_{stage}"), data))
