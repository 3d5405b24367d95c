"""A source becomes frames of art pixels."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from depixel.arrays import Pixels, packed, rim_of, unpacked
from depixel.errors import InputError
from depixel.options import Options
from depixel.options.formats import SAME
from depixel.read import decode, grid, limits
from depixel.read.backdrop import without_backdrop
from depixel.read.chequer import without_chequer
from depixel.read.decode import Source
from depixel.read.keys import key_colours, keyed_palette, without_keys
from depixel.read.palette import load_palette, with_colours
from depixel.read.srgb import in_srgb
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
    key: Pixels | None
    """The RGB that stood for transparency: the first of `--key`, or else the file's own."""
    profile: bytes
    """The ICC profile that the colours were in, before they became sRGB."""
    notes: tuple[str, ...]
    """What was decided for the user, one line each."""
    warnings: tuple[str, ...]

    def colour_meant(self, colour: int) -> int:
        """The packed colour in the frames that a user names, as it is or by the file's numbers."""
        if not self.profile or any((packed(frame) == colour).any() for frame in self.frames):
            return colour
        return int(packed(in_srgb(unpacked(np.array([colour])), self.profile))[0])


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
    keys = key_colours(art.frames, options, decoded.profile)
    frames, warnings = without_keys(art.frames, keys, art.noise)
    if has_backdrop:
        frames, removed, doubts = without_backdrop(frames, options, art.noise)
        notes, warnings = notes + removed, warnings + doubts
    # Keys name the file's own numbers, and a palette is in sRGB.
    frames = in_srgb(frames, decoded.profile)
    if colours := options.colors:
        frames = with_colours(
            frames, load_palette(colours) if isinstance(colours, Path) else colours
        )
    page, stretched = _stretched(art.page, decoded.aspect, options)
    palette = None if decoded.palette is None else keyed_palette(decoded.palette, keys)
    if not options.no_limits:
        limits.check_edges(frames)
    return Picture(
        frames=tuple(frames),
        durations=decoded.durations,
        loops=decoded.loops,
        page=page,
        palette=None if palette is None else in_srgb(palette, decoded.profile),
        key=keys[0] if keys else decoded.key,
        profile=decoded.profile,
        notes=(*decoded.notes, *notes, *stretched),
        warnings=(*decoded.warnings, *warnings, *limits.doubts(frames)),
    )


def _stretched(page: Page, aspect: float, options: Options) -> tuple[Page, list[str]]:
    """The page for pixels that are `aspect` times as high as wide, and a note if it changes."""
    # A game addresses its pictures in pixels, whatever shape they claim.
    is_for_game = options.atlas or SAME in (options.format or ())
    # Less is a scanner's rounding, and more is a resolution that was set on one side only.
    if not 1.02 < (ratio := max(aspect, 1 / aspect)) <= 8 or is_for_game or options.grid == 1:
        return page, []
    size = round(page.size[0] * max(1 / aspect, 1)), round(page.size[1] * max(aspect, 1))
    shape = "as high as wide" if aspect > 1 else "as wide as high"
    note = f"its pixels are stated to be {ratio:.3g} times {shape}; --grid 1 keeps them square"
    return replace(page, size=size), [note]
