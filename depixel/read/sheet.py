"""Cut a sprite sheet into its cells."""

from dataclasses import dataclass

from depixel.arrays import Pixels
from depixel.errors import InputError
from depixel.options import Options


@dataclass(frozen=True, eq=False)
class Cell:
    origin: tuple[int, int]
    """x and y of its top left corner in the sheet, in art pixels."""
    pixels: Pixels
    row: int
    column: int


def cut(pixels: Pixels, options: Options) -> list[Cell]:
    """The cells in reading order; without `cells`, the whole picture as one."""
    if options.cells is None:
        return [Cell((0, 0), pixels, 0, 0)]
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
    return [
        Cell((x, y), pixels[y : y + height, x : x + width].copy(), row, column)
        for row, y in enumerate(tops)
        for column, x in enumerate(lefts)
    ]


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
