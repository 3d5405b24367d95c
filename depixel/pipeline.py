"""One picture end to end: a source in, the bytes of its results out. Nothing is written here."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple, cast

from depixel.drawings import Drawing, cells, drawings, scenes
from depixel.errors import DepixelError, LimitError
from depixel.options import Options
from depixel.read import Picture, Source, read
from depixel.scene import Scene
from depixel.sizes import check_output, upscale_for
from depixel.write.signature import sign
from depixel.write.svg import pixel_size, write_svg

Progress = Callable[[float], None]
"""Is told each further share of a picture that is done."""


class Form(NamedTuple):
    """A kind of result."""

    kind: str
    """svg, png, gif or webp, or json for a picture's part of the gallery."""
    stages: bool = False
    """Whether it shows the tracer's stages, not the drawing."""


class Order(NamedTuple):
    """All that is needed to convert one picture, here or on another machine."""

    source: Source
    options: Options
    forms: tuple[Form, ...]
    done: frozenset[tuple[Form, str]] = frozenset()
    """The forms and labels of results that are there already."""


@dataclass
class Product:
    """The results that could be made, and why the others could not."""

    files: dict[tuple[Form, str], bytes] = field(default_factory=dict)
    """By form and label. A label, added to the file's name, tells cells, frames or stages apart."""
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    errors: list[DepixelError] = field(default_factory=list)

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Record a failure and go on: even a bug that one picture meets must not lose others."""
        try:
            yield
        except DepixelError as error:
            self.errors.append(error)
        except MemoryError:
            self.errors.append(LimitError("out of memory; try a smaller --upscale or fewer --jobs"))
        except Exception as error:
            self.errors.append(DepixelError(f"internal error, please report it: {error!r}"))
            self.errors[-1].__cause__ = error


Work = Callable[[Order, Progress], Product]
"""What is done with each order: `produce`, or the like."""


def unwatched(share: float) -> None:
    """The Progress of work that nobody watches."""


def produce(order: Order, progress: Progress = unwatched) -> Product:
    product = Product()
    with product.attempt():
        picture = read(order.source, order.options)
        product.notes, product.warnings = picture.notes, picture.warnings
        parts = list(drawings(picture, order.options))
        for drawing in parts:
            _draw(drawing, picture, order, product, lambda share: progress(share / len(parts)))
        _show_stages(picture, order, product)
    return product


def raster_file(
    svgs: Sequence[str | bytes],
    size: tuple[int, int],
    kind: str,
    durations: Sequence[int] = (),
    loops: int = 0,
    tick: Callable[[], None] = lambda: None,
) -> bytes:
    """A PNG, GIF or WebP with a frame for each SVG. `tick` is called after each."""
    from depixel.write.images import Kind, encode
    from depixel.write.raster import rasterize

    frames = []
    for svg in svgs:
        frames.append(rasterize(svg, size))
        tick()
    return sign(encode(frames, cast(Kind, kind), durations, loops), kind)


def _draw(
    drawing: Drawing, picture: Picture, order: Order, product: Product, progress: Progress
) -> None:
    options, page, count = order.options, drawing.page, len(drawing.frames)
    upscale = upscale_for(page, options)
    forms = []
    for form in order.forms:
        if not form.stages and (form, drawing.label) not in order.done:
            with product.attempt():
                if form.kind != "svg" and not options.no_limits:
                    check_output(
                        lambda n: pixel_size(page, options, n), upscale, "--upscale", count
                    )
                forms.append(form)
    if not forms:
        return
    # Tracing and each form count as equal shares of the work.
    share = 1 / (1 + len(forms))
    traced = scenes(drawing, options, lambda: progress(share / count / len(drawing.pieces)))
    timing = (picture.durations, picture.loops) if count > 1 else ((), 0)
    for form in forms:
        with product.attempt():
            product.files[form, drawing.label] = _file(
                traced, form.kind, options, timing, lambda done: progress(share * done)
            )


def _file(
    traced: Sequence[Scene],
    kind: str,
    options: Options,
    timing: tuple[Sequence[int], int],
    progress: Progress,
) -> bytes:
    page, (durations, loops) = traced[0].page, timing
    upscale = upscale_for(page, options)
    if kind == "svg":
        svg = write_svg(traced, options, upscale=upscale, durations=durations, loops=loops)
        progress(1)
        return svg.encode()
    svgs = [write_svg([scene], options, upscale=upscale) for scene in traced]
    size = pixel_size(page, options, upscale)
    return raster_file(svgs, size, kind, durations, loops, lambda: progress(1 / len(svgs)))


def _show_stages(picture: Picture, order: Order, product: Product) -> None:
    forms = [form for form in order.forms if form.stages]
    if not forms:
        return
    from depixel.views.stages import stage_svgs

    for piece in cells(picture, order.options):
        for stage, svg in stage_svgs(piece.frames[0], order.options, piece.border).items():
            for form in forms:
                with product.attempt():
                    data = svg.encode()
                    if form.kind != "svg":
                        size = svg_size(svg, no_limits=order.options.no_limits)
                        data = raster_file([svg], size, form.kind)
                    product.files[form, f"{piece.label}_{stage}"] = data


def svg_size(
    svg: str | bytes, upscale: int | None = None, width: int | None = None, no_limits: bool = False
) -> tuple[int, int]:
    """The size at which to rasterize any SVG, once it is known to be within the limit."""
    from depixel.write.raster import natural_size

    size = natural_size(svg, upscale=upscale, width=width)
    if not no_limits and upscale:
        check_output(lambda n: natural_size(svg, upscale=n), upscale, "--upscale")
    elif not no_limits:
        check_output(lambda n: (n, max(1, round(n * size[1] / size[0]))), size[0], "--width")
    return size
