"""The Python interface. Everything here is reached as `depixel.NAME`."""

import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np
from PIL import Image

from depixel.conversion.arrangement import doubts, on_pages, trace_frames, with_tones
from depixel.conversion.companions import with_companions
from depixel.conversion.jobs import Job, Result
from depixel.conversion.plan import plan
from depixel.conversion.run import run
from depixel.conversion.targets import Destination
from depixel.draw import draw
from depixel.draw.sizes import check_output
from depixel.draw.trimming import trimmed
from depixel.errors import InputError, OptionError
from depixel.options import Options, Shading, values
from depixel.options.keywords import ConvertKeywords, DrawKeywords, TraceKeywords
from depixel.read import Picture, Source, read
from depixel.scene import Scene
from depixel.write.svg import write_svg

if TYPE_CHECKING:
    from concurrent.futures import Executor


@dataclass(frozen=True, eq=False, kw_only=True)
class _Vectorized(Scene):
    """A flat Scene, and what it was traced from, since shading reads the tones differently."""

    picture: Picture
    job: Job
    frame: int


def vectorize(
    source: Source, *, frame: int | None = None, **options: Unpack[TraceKeywords]
) -> Scene:
    """Trace a picture: a path, a file's bytes, a Pillow image or an array.

    An array has axes (row, column) or (row, column, channel), with row 0 at the top. Of an
    animation one frame is traced, counted from 0; `convert` keeps them all.
    """
    chosen = _options(options, TraceKeywords, "vectorize")
    source = Path(source) if isinstance(source, str | os.PathLike) else source
    job = with_companions(Job(source, Path(), chosen))
    picture = read(job.source, chosen)
    count = len(picture.frames)
    if frame is None and count > 1:
        _warn([f"only the first of {count} frames is traced; pass frame=N, or use convert"])
    try:
        index = values.whole(0, count - 1)(frame or 0)
    except ValueError as error:
        raise OptionError(f"frame must be {error}, not {frame!r}") from None
    scene, doubtful = _traced(picture, job, index, "flat")
    _warn(doubtful)
    traced = {field.name: getattr(scene, field.name) for field in fields(scene)}
    return _Vectorized(**traced, picture=picture, job=replace(job, source=b""), frame=index)


def _traced(
    picture: Picture, job: Job, frame: int, shading: Shading
) -> tuple[Scene, Sequence[str]]:
    options = replace(job.options, shading=shading)
    (whole,) = on_pages(with_tones(picture, options, job.hints, job.atlas), options, job.hints)
    return trace_frames(whole, options, [frame])[0], whole.warnings


def to_svg(scene: Scene, **options: Unpack[DrawKeywords]) -> str:
    """A Scene as a standalone SVG document."""
    if not isinstance(scene, Scene):
        raise InputError(f"to_svg takes the Scene that vectorize gives, not {type(scene).__name__}")
    chosen = _options(options, DrawKeywords, "to_svg")
    if chosen.layout == "separate":
        raise OptionError('layout="separate" gives several files; use convert')
    if isinstance(scene, _Vectorized):
        chosen = replace(chosen, padding=scene.job.options.padding)
        if chosen.silhouette:
            _warn(doubts(scene.picture, chosen))
        if chosen.shading != "flat":
            scene, _ = _traced(scene.picture, scene.job, scene.frame, chosen.shading)
    return write_svg(draw(trimmed([scene], chosen), chosen))


def rasterize(
    svg: str | bytes, size: tuple[int, int] | None = None, *, no_limits: bool = False
) -> Image.Image:
    """An SVG document as an RGBA image of this width and height, or else of its own size.

    No file that it refers to is opened; each is named in a warning.
    """
    from depixel.write.raster import draw as raster
    from depixel.write.raster.files import svg_size
    from depixel.write.raster.resvg import left_out

    if not isinstance(svg, str | bytes):
        raise InputError(f"rasterize takes an SVG's text or bytes, not {type(svg).__name__}")
    try:
        extent = svg_size(svg, no_limits=no_limits) if size is None else values.extent(size)
    except ValueError as error:
        raise OptionError(f"size must be {error}, not {size!r}") from None
    if not no_limits:
        check_output(lambda _: extent, 1, "")
    _warn([*left_out(svg), *raster.renderer_notes()])
    return raster.rasterize(svg, extent)


def convert(source: Source, *outputs: Destination, **options: Unpack[ConvertKeywords]) -> Result:
    """Do what the command does for one picture. An output is a file, a folder or a binary stream.

    Whatever can be made is written; then the first error, if there was one, is raised.
    """
    if isinstance(source, str | os.PathLike) and os.path.isdir(source):
        raise OptionError(f"{source} is a folder; use convert_many")
    ((_, result),) = run(plan([source], outputs, _options(options, ConvertKeywords, "convert")))
    if result.errors:
        raise result.errors[0]
    return result


def convert_many(
    sources: Source | Iterable[Source],
    *outputs: str | os.PathLike[str],
    executor: "Executor | None" = None,
    jobs: int | None = None,
    **options: Unpack[ConvertKeywords],
) -> list[Result]:
    """Convert pictures and folders of pictures into the output folders; a Result each, in order.

    A picture that fails does not stop the others: see its Result's `errors`. The work is done by
    `executor`, or else by up to `jobs` processes. Files are always read and written here.
    """
    chosen = replace(_options(options, ConvertKeywords, "convert_many"), jobs=jobs)
    # Bytes and arrays can be iterated too, but each is one picture.
    if isinstance(sources, str | os.PathLike | bytes | bytearray | Image.Image | np.ndarray):
        sources = [sources]
    planned = plan(sources, outputs, chosen)
    _warn(f"depixel cannot read the format of {path}" for path in planned.inputs.foreign)
    results = dict(run(planned, executor))
    return [results[number] for number in sorted(results)]


def _warn(texts: Iterable[str]) -> None:
    for text in texts:
        warnings.warn(text, stacklevel=3)


def _options(given: Mapping[str, Any], keywords: type, function: str) -> Options:
    """An option that would have no effect is refused, like one that does not exist."""
    options = Options.of(given)
    for name in given:
        if name not in keywords.__annotations__:
            raise OptionError(f"{function} does not take the option {name!r}")
    return options
