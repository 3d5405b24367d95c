"""Outlines become SVG path data."""

from functools import lru_cache

import numpy as np

from depixel.arrays import Array, Indices, Mask, Points, batches, owners, ring_neighbours
from depixel.drawing import Outlines
from depixel.scene import DECIMALS, UNIT

# Cairo rounds each relative step, so the errors add up. An absolute one this often resets them.
_RELATIVE_RUN = 32

# Each command, and which it takes of a span's six numbers: x and y of two controls and the end.
_COMMANDS = {
    "C": (1, 1, 1, 1, 1, 1),
    "Q": (0, 0, 1, 1, 1, 1),
    "H": (0, 0, 0, 0, 1, 0),
    "V": (0, 0, 0, 0, 0, 1),
    "L": (0, 0, 0, 0, 1, 1),
    "": (0, 0, 0, 0, 0, 0),
}
_TAKES = np.array(list(_COMMANDS.values()), bool)
_LETTERS = np.array([list(_COMMANDS), [letter.lower() for letter in _COMMANDS]], "S")


def number(value: float, decimals: int = DECIMALS) -> str:
    """A number as short as SVG allows."""
    text = f"{abs(value):.{decimals}f}".strip("0").rstrip(".")
    return ("-" if value < 0 and text else "") + (text or "0")


def path_data(rings: Outlines, relative: bool = False) -> dict[int, str]:
    """The `d` of each shape that has an outline.

    Relative commands are shorter, but shapes that must meet exactly need absolute ones.
    """
    if not len(rings.points):
        return {}
    # All shapes are written as one text, with a line for each.
    ends_shape = np.append(rings.shapes[1:] != rings.shapes[:-1], True)
    closings = np.where(False if rings.is_open is None else rings.is_open, b"", b"Z")
    endings = np.strings.add(closings, np.where(ends_shape, b"\n", b""))
    text = "".join(
        _text(rings.points[items], rings.controls[items], starts, endings[lists], relative)
        for lists, items, starts in batches(rings.starts)
    )
    return dict(zip(rings.shapes[ends_shape].tolist(), text.splitlines(), strict=True))


def _text(points: Points, controls: Points, starts: Indices, endings: Array, relative: bool) -> str:
    """Some rings. Each moves to its last vertex, draws to each in turn, and has its ending."""
    firsts, lasts = starts[:-1], starts[1:] - 1
    previous = points[ring_neighbours(starts)[0]]
    step, cubic = points - previous, controls[:, 0] != controls[:, 1]
    curved = cubic | (controls[:, 0] != points)
    needless = ~curved & (step == 0)
    needless[lasts] = ~curved[lasts]  # closing the ring draws a last line
    cases = {"C": cubic, "Q": curved, "": needless, "H": step.imag == 0, "V": step.real == 0}
    row_of = list(_COMMANDS).index
    command = np.select(list(cases.values()), list(map(row_of, cases)), row_of("L"))
    place = np.arange(len(points)) - firsts[owners(starts)]
    is_relative = relative & ((place + 1) % _RELATIVE_RUN > 0)
    spans = np.column_stack([controls, points]) - (previous * is_relative)[:, None]

    # A row for each vertex: M x y if it starts a ring, a letter with six numbers, and Z at the end.
    taken = np.column_stack([place == 0, place == 0, _TAKES.take(command, axis=0)])
    numbers = _spelled(np.column_stack([previous, spans]).view(float), taken)
    rows = np.zeros((len(points), 11), np.promote_types(numbers.dtype, endings.dtype))
    rows[firsts, 0], rows[firsts, 1:3] = b"M", numbers[firsts, :2]
    rows[:, 3], rows[:, 4:10] = _LETTERS[is_relative.astype(int), command], numbers[:, 2:]
    rows[lasts, 10] = endings
    # Words of one width are padded with zeros.
    return rows.tobytes().translate(None, b"\0").decode()


def _spelled(values: Array, taken: Mask) -> Array:
    """Rows of coordinates as words, each with a space before it if it needs one. A letter stands
    before columns 0 and 2, and what is not taken is left empty."""
    (places,) = taken.ravel().nonzero()
    units = values.take(places).astype(int)
    column = places % taken.shape[1]
    follows = (np.diff(places, prepend=-2) == 1) & (column != 0) & (column != 2)
    # A minus sign starts a new number, and so does a second point.
    second_point = (np.roll(units, 1) % UNIT > 0) & (units > 0) & (units < UNIT)
    spaced = follows & (units >= 0) & ~second_point
    # Each distinct word is spelled once.
    distinct, which = np.unique(2 * units + spaced, return_inverse=True)
    vocabulary = np.array([_word(*divmod(code, 2)) for code in distinct.tolist()])
    words = np.zeros(taken.shape, vocabulary.dtype)
    words.put(places, vocabulary.take(which))
    return words


@lru_cache(1 << 16)
def _word(units: int, spaces: int) -> bytes:
    return b" " * spaces + number(units / UNIT).encode()
