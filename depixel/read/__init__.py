"""A source becomes frames of art pixels."""

from dataclasses import dataclass

from depixel.errors import InputError
from depixel.kinds import Pixels
from depixel.options import Options
from depixel.read import decode, grid, limits, palette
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


def read(source: Source | InputError, options: Options) -> Picture:
    """Decode a source and prepare it for tracing. Raises InputError or LimitError."""
    if isinstance(source, InputError):
        raise source
    decoded = decode.decode(source, limited=not options.no_limits)
    art = grid.recover(decoded.frames, options.grid)
    frames, warnings = art.frames, []
    if options.key is not None:
        frames = keyed(frames, options.key, art.noise)
        # A picture with transparency of its own may well share a config with keyed ones.
        if options.key != "corner" and frames[..., 3].all():
            warnings.append(
                f"no pixel has the key colour #{bytes(options.key).hex()}; --key corner would take "
                f"#{bytes(frames[0, 0, 0, :3]).hex()}"
            )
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
        notes=art.notes,
        warnings=(*warnings, *limits.doubts(frames)),
    )
