"""A source becomes frames of art pixels."""

from dataclasses import dataclass

from depixel.arrays import Pixels
from depixel.errors import InputError
from depixel.options import Options
from depixel.read import decode, grid, limits, palette
from depixel.read.backdrop import without_chequer
from depixel.read.decode import Source
from depixel.read.keys import cleared, keyed_palette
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
    # A screenshot's chequer is off the art's grid, so it goes first.
    unchequered, chequer_notes = without_chequer(decoded.frames, options)
    art = grid.recover(unchequered, options)
    frames, notes, warnings = cleared(art.frames, options, art.noise, not chequer_notes)
    if options.colors is not None:
        frames = palette.reduced(frames, options.colors)
    if not options.no_limits:
        limits.check_edges(frames)
    return Picture(
        frames=tuple(frames),
        durations=decoded.durations,
        loops=decoded.loops,
        page=art.page,
        palette=keyed_palette(decoded.palette, art.frames, options),
        notes=(*chequer_notes, *art.notes, *notes),
        warnings=(*decoded.warnings, *warnings, *limits.doubts(frames)),
    )
