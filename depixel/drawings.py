"""Take a picture's cells and frames through the one tracer, and put them on their pages."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from depixel.arrays import Pixels
from depixel.options import Border, Options
from depixel.read import Picture
from depixel.read.border import choose_border
from depixel.read.sheet import cut
from depixel.scene import Page, Scene, compose
from depixel.trace import trace

REACH = 8
"""The side of the sparse-pixel window. A wider margin than this changes no curve."""


@dataclass(frozen=True, eq=False)
class Piece:
    """Pixels that are traced alone."""

    frames: tuple[Pixels, ...]
    origin: tuple[int, int]
    border: Border
    label: str = ""
    """What tells a sheet's cell from the others in a file name."""
    squares: bool = False
    """Whether to keep exact squares, whatever the curves."""


@dataclass(frozen=True, eq=False)
class Drawing:
    """What goes into one file, not yet traced."""

    label: str
    """What tells its file from the others of a split picture."""
    pieces: tuple[Piece, ...]
    page: Page
    frames: range


def cells(picture: Picture, options: Options) -> list[Piece]:
    """A sheet's cells, or the whole picture, each with one border for all its frames."""
    by_frame = [cut(frame, options) for frame in picture.frames]
    last = by_frame[0][-1]
    pieces = []
    for same in zip(*by_frame, strict=True):
        cell, frames = same[0], tuple(cell.pixels for cell in same)
        label = _numbered("r", cell.row, last.row) + _numbered("c", cell.column, last.column)
        border = choose_border(frames, options)
        pieces.append(Piece(frames, cell.origin, border, label if options.cells else ""))
    return pieces


def drawings(picture: Picture, options: Options) -> Iterator[Drawing]:
    """One drawing, or with `split` one for each cell in each frame."""
    pieces, frames = cells(picture, options), range(len(picture.frames))
    if not options.split:
        pieces += _between(pieces, picture) if options.cells else []
        yield _padded(Drawing("", tuple(pieces), picture.page, frames), options, picture.pitch)
        return
    page = picture.page
    if options.cells:
        width, height = options.cells
        size = round(width * picture.pitch), round(height * picture.pitch)
        page = Page((0, 0, width, height), size)
    for piece in pieces:
        alone = (replace(piece, origin=(0, 0)),)
        for frame in frames:
            label = piece.label + (_numbered("f", frame, frames[-1]) if len(frames) > 1 else "")
            yield _padded(
                Drawing(label, alone, page, frames[frame : frame + 1]), options, picture.pitch
            )


def scenes(
    drawing: Drawing, options: Options, tick: Callable[[], None] = lambda: None
) -> list[Scene]:
    """A Scene for each frame. `tick` is called after each piece of each frame."""
    # Sheets and animations repeat themselves: empty cells, tiles, held poses.
    traced: dict[object, Scene] = {}

    def scene_of(piece: Piece, frame: int) -> Scene:
        pixels = piece.frames[frame]
        key = pixels.shape, pixels.tobytes(), piece.border, piece.squares
        if key not in traced:
            chosen = replace(options, curves="pixels") if piece.squares else options
            traced[key] = trace(pixels, chosen, piece.border)
        tick()
        return traced[key]

    origins = [piece.origin for piece in drawing.pieces]
    return [
        compose([scene_of(piece, frame) for piece in drawing.pieces], origins, drawing.page)
        for frame in drawing.frames
    ]


def _numbered(letter: str, number: int, last: int) -> str:
    """With leading zeros, so that names sort in order."""
    return f"_{letter}{number:0{len(str(last))}}"


def _between(pieces: Sequence[Piece], picture: Picture) -> list[Piece]:
    """Whatever is drawn in a sheet's spacing and margin: usually rules, so it keeps its squares."""
    rest = np.stack(picture.frames)
    for piece in pieces:
        (x, y), (height, width, _) = piece.origin, piece.frames[0].shape
        rest[:, y : y + height, x : x + width] = 0
    return [Piece(tuple(rest), (0, 0), "extend", squares=True)] if rest.any() else []


def _padded(drawing: Drawing, options: Options, pitch: float) -> Drawing:
    padding = options.padding
    if not padding:
        return drawing
    # A lone sprite's curves may use the margin; a sheet's cells keep to themselves.
    lone = len(drawing.pieces) == 1 and drawing.pieces[0].border == "clear"
    real = min(padding, REACH) if lone else 0
    pieces = tuple(
        replace(
            piece,
            frames=tuple(np.pad(f, ((real, real), (real, real), (0, 0))) for f in piece.frames),
            origin=(piece.origin[0] + padding - real, piece.origin[1] + padding - real),
        )
        for piece in drawing.pieces
    )
    (x, y, width, height), size = drawing.page.view, drawing.page.size
    extra = round(2 * padding * pitch)
    page = Page(
        (x, y, width + 2 * padding, height + 2 * padding), (size[0] + extra, size[1] + extra)
    )
    return replace(drawing, pieces=pieces, page=page)
