"""A Job asks for one picture's files; Events report them as they are made; a Result sums up."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from depixel.errors import DepixelError, InputError, LimitError
from depixel.options import Options
from depixel.read import Source
from depixel.read.atlas import Atlas
from depixel.read.hints import Hints


class Output(NamedTuple):
    format: str
    path: Path | None
    """None stands for the caller's streams, which cannot travel to a worker."""
    atlas: Path | None = None
    """Where the atlas goes that is scaled to suit this raster."""
    symbol: str = ""
    """What the picture is called in the file, if that gathers several."""

    def labelled(self, label: str) -> Path | None:
        """A label, added to the file's name, tells cells, frames, colours or stages apart."""
        return self.path and self.path.with_stem(self.path.stem + ("" if self.symbol else label))


@dataclass(frozen=True, eq=False)
class Job:
    """All that is needed to convert one picture, here or on another machine."""

    source: Source | InputError
    """A Path for a file; an error for a folder that gave no pictures."""
    name: Path
    """What messages call it."""
    options: Options
    subfolder: Path = Path()
    """Where it lies within the folder that was named."""
    hints: Hints = field(default_factory=Hints)
    atlas: Atlas | None = None
    outputs: tuple[Output, ...] = ()
    stages: tuple[Output, ...] = ()
    """Where the pictures of the tracer's stages go."""
    existing: frozenset[Path] = frozenset()
    """The files that `skip_existing` leaves."""
    notes: tuple[str, ...] = ()

    def missing(self, label: str = "") -> list[Output]:
        """The outputs whose file with this label is still to be made."""
        return [output for output in self.outputs if output.labelled(label) not in self.existing]

    @property
    def has_work(self) -> bool:
        # Which files a picture in parts gives is known only once it is read.
        is_open = self.options.is_in_parts and self.outputs
        atlases = {output.atlas for output in self.outputs if output.atlas}
        return bool(is_open or self.missing() or self.stages or atlases - self.existing)


class File(NamedTuple):
    path: Path | None
    data: bytes
    symbol: str = ""
    """Its name in the file, if it is only one of that file's symbols."""


class Remark(NamedTuple):
    text: str
    is_warning: bool = False


Event = File | Remark | DepixelError | float
"""A number is a further share of the job that is done."""


@dataclass(frozen=True, kw_only=True)
class Result:
    """What became of one picture."""

    source: str
    """Its path, or a name for a picture that was given in memory."""
    written: tuple[Path, ...] = ()
    skipped: tuple[Path, ...] = ()
    """The results that `skip_existing` left as they were."""
    notes: tuple[str, ...] = ()
    """What was decided on the caller's behalf, such as the grid of an enlarged copy."""
    warnings: tuple[str, ...] = ()
    errors: tuple[DepixelError, ...] = ()
    """Why results are missing; empty when all went well."""


@contextmanager
def attempt(report: Callable[[DepixelError], None]) -> Iterator[None]:
    """Report a failure and go on: even a bug that one picture meets must not lose others."""
    try:
        yield
    except DepixelError as error:
        report(error)
    except MemoryError:
        report(LimitError("out of memory; try a smaller --upscale or fewer --jobs"))
    except Exception as error:
        failure = DepixelError(f"internal error, please report it: {error!r}")
        failure.__cause__ = error
        report(failure)
