"""A source becomes frames of art pixels."""

from dataclasses import dataclass

from depixel.arrays import Pixels, rim_of
from depixel.errors import InputError
from depixel.options import Options
from depixel.read import decode, grid, limits, palette
from depixel.read.backdrop import without_backdrop
from depixel.read.chequer import without_chequer
from depixel.read.decode import Source
from depixel.read.keys import key_colours, keyed_palette, without_keys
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
    """The colours of an indexed source, in its own order. Clear ones keep their RGB."""
    format: str
    """Pillow's name for the source's format, such as PNG, or ASEPRITE; empty for an array."""
    key: Pixels | None
    """The RGB that stood for transparency: the first of `--key`, or else the file's own."""
    notes: tuple[str, ...]
    """What was decided for the user, one line each."""
    warnings: tuple[str, ...]


def read(source: Source | InputError, options: Options) -> Picture:
    """Decode a source and prepare it for tracing. Raises InputError or LimitError."""
    if isinstance(source, InputError):
        raise source
    decoded = decode.decode(source, limited=not options.no_limits)
    frames, notes = decoded.frames, list[str]()
    # A screenshot's chequer is off the art's grid and hides it, so it goes first. Cells are
    # measured in art pixels, so a sheet's has to wait.
    if options.remove_background and not isinstance(options.cells, tuple):
        frames, notes = without_chequer(frames, rim_of(frames[0]), 0)
    has_backdrop = options.remove_background and not notes
    art = grid.recover(frames, options)
    notes += art.notes
    keys = key_colours(art.frames, options)
    frames, warnings = without_keys(art.frames, keys, art.noise)
    if has_backdrop:
        frames, removed, doubts = without_backdrop(frames, options, art.noise)
        notes, warnings = notes + removed, warnings + doubts
    if isinstance(options.colors, int):
        frames = palette.reduced(frames, options.colors)
    if not options.no_limits:
        limits.check_edges(frames)
    return Picture(
        frames=tuple(frames),
        durations=decoded.durations,
        loops=decoded.loops,
        page=art.page,
        palette=None if decoded.palette is None else keyed_palette(decoded.palette, keys),
        format=decoded.format,
        key=keys[0][:3] if keys else decoded.key,
        notes=tuple(notes),
        warnings=(*decoded.warnings, *warnings, *limits.doubts(frames)),
    )
