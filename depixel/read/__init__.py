"""A source becomes frames of art pixels."""

from dataclasses import dataclass

from depixel.errors import InputError
from depixel.kinds import Pixels
from depixel.options import Options
from depixel.read import decode, grid, limits, palette
from depixel.read.decode import Source
from depixel.read.keys import cleared
from depixel.scene import Page

__all__ = ["Picture", "Source", "read"]


@dataclass(frozen=True, eq=False)
class Picture:
    """What is traced, and what the writers and the user need to know of its source."""

    frames: tuple[Pixels, ...]
    """In art pixels, all of one size; a still has one."""
    durations: tuple[int, ...]
    """Milliseconds for each frame; empty for a still."""
    loops: int
    """How often an animation plays, 0 being for ever."""
    page: Page
    pitch: float
    """File pixels to an art pixel."""
    palette: Pixels | None
    """The colours of an indexed source, in its own order."""
    notes: tuple[str, ...]
    """What was decided for the user, one line each."""
    warnings: tuple[str, ...]


def read(source: Source | InputError, options: Options) -> Picture:
    """Decode a source and prepare it for tracing. Raises InputError or LimitError."""
    if isinstance(source, InputError):
        raise source
    decoded = decode.decode(source, limited=not options.no_limits)
    art = grid.recover(decoded.frames, options.grid)  # type: ignore[arg-type]
    frames, notes, warnings = cleared(art.frames, options, art.noise)
    if options.colors is not None:
        frames = palette.reduced(frames, options.colors)
    if not options.no_limits:
        limits.check_edges(frames)
    height, width = decoded.frames.shape[1:3]
    return Picture(
        frames=tuple(frames),
        durations=decoded.durations,
        loops=decoded.loops,
        page=Page(art.grid.view, (width, height)),
        pitch=art.grid.pitch,
        palette=decoded.palette,
        notes=(*art.notes, *notes),
        warnings=(*decoded.warnings, *warnings, *limits.doubts(frames)),
    )
