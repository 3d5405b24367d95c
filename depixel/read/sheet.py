"""Cut a sprite sheet into its cells."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from depixel.bitmap import Bitmap
from depixel.errors import InputError
from depixel.kinds import Pixels
from depixel.options import Options
from depixel.read.border import choose_border


@dataclass(frozen=True, eq=False)
class Cell:
    """A part of a picture that is traced alone, with one border for all its frames."""

    frames: tuple[Bitmap, ...]
    origin: tuple[int, int]
    """x and y of its top left corner in the sheet, in art pixels."""
    label: str = ""
    """What tells it from the others in a file name."""
    squares: bool = False
    """Whether to keep exact squares, whatever the curves."""


def cut(frames: Sequence[Pixels], options: Options) -> list[Cell]:
    """The cells in reading order; without `cells`, the whole picture as one."""
    if options.cells is None:
        return [_cell(frames, (0, 0), options)]
    pixels = frames[0]
    width, height = options.cells
    sides = {"width": (pixels.shape[1], width), "height": (pixels.shape[0], height)}
    lefts, tops = (_starts(*side, options) for side in sides.values())
    misfits = [
        _nearest_fits(name, *side, options)
        for (name, side), starts in zip(sides.items(), (lefts, tops), strict=True)
        if not starts
    ]
    if misfits:
        raise InputError(
            f"cells of {width}×{height} with spacing {options.spacing} and margin "
            f"{options.margin} do not fit {pixels.shape[1]}×{pixels.shape[0]} art pixels: "
            f"{'; '.join(misfits)}; check --cells, --spacing and --margin"
        )
    cells = []
    for row, column in np.ndindex(len(tops), len(lefts)):
        x, y = lefts[column], tops[row]
        own = tuple(frame[y : y + height, x : x + width].copy() for frame in frames)
        # Leading zeros make names sort in order.
        label = f"_r{row:0{len(str(len(tops) - 1))}}_c{column:0{len(str(len(lefts) - 1))}}"
        cells.append(_cell(own, (x, y), options, label))
    return cells


def between(cells: Sequence[Cell], frames: Sequence[Pixels]) -> list[Cell]:
    """Whatever is drawn in a sheet's spacing and margin: usually rules, so it keeps its squares."""
    rest = np.stack(frames)
    for cell in cells:
        (x, y), (height, width, _) = cell.origin, cell.frames[0].pixels.shape
        rest[:, y : y + height, x : x + width] = 0
    return [Cell(tuple(map(Bitmap, rest)), (0, 0), squares=True)] if rest.any() else []


def _cell(
    frames: Sequence[Pixels], origin: tuple[int, int], options: Options, label: str = ""
) -> Cell:
    border = choose_border(frames, options)
    return Cell(tuple(Bitmap(frame, border) for frame in frames), origin, label)


def _starts(length: int, cell: int, options: Options) -> range:
    """Where the cells start along one side; nowhere if they do not fit."""
    # Exporters differ on what follows the last cell: the margin, the spacing, both or nothing.
    for ending in (options.margin, options.margin + options.spacing, options.spacing, 0):
        starts = range(options.margin, length - ending - cell + 1, cell + options.spacing)
        if starts and starts[-1] + cell + ending == length:
            return starts
    return range(0)


def _nearest_fits(name: str, length: int, cell: int, options: Options) -> str:
    margin, step = options.margin, cell + options.spacing
    fewer = max((length - 2 * margin + options.spacing) // step, 1)
    needed = 2 * margin + fewer * step - options.spacing
    return f"a {name} of {needed} holds {fewer} and {needed + step} holds {fewer + 1}"
