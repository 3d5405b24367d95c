"""A source becomes frames of art pixels."""

from dataclasses import dataclass

from depixel.arrays import Pixels
from depixel.options import Options
from depixel.read import decode, limits
from depixel.read.colours import keyed
from depixel.read.decode import Source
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
    notes: tuple[str, ...]
    """What was decided for the user, one line each."""
    warnings: tuple[str, ...]


def read(source: Source, options: Options) -> Picture:
    """Decode a source and prepare it for tracing. Raises InputError or LimitError."""
    decoded = decode.decode(source, limited=not options.no_limits)
    frames = decoded.frames
    if options.key is not None:
        frames = keyed(frames, options.key)
    if not options.no_limits:
        limits.check_edges(frames)
    return Picture(
        frames=tuple(frames),
        durations=decoded.durations,
        loops=decoded.loops,
        page=Page.whole(frames.shape[2], frames.shape[1]),
        pitch=1.0,
        notes=(),
        warnings=tuple(limits.doubts(frames)),
    )
