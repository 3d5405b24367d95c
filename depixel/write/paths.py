"""Outlines become SVG path data."""

import numpy as np

from depixel.arrays import Array, Indices, Points, batches, owners, ring_neighbours
from depixel.drawing import Outlines
from depixel.scene import DECIMALS, UNIT

# Cairo rounds each relative step, so the errors add up. An absolute one this often resets them.
_RELATIVE_RUN = 32

# The commands, absolute and relative; the move; and the endings of a ring, closed and open.
_MARKS = np.array([*"CQHVLcqhvlMZ", "Z\n", "", "\n"], "S2")
_IS_NUMBER = np.array([word == "n" for word in "Mnn?nnnnnnZ"])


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
    shape_ends = np.append(rings.shapes[1:] != rings.shapes[:-1], True)
    endings = 11 + shape_ends + (0 if rings.is_open is None else 2 * rings.is_open)
    text = "".join(
        _text(rings.points[items], rings.controls[items], starts, endings[lists], relative)
        for lists, items, starts in batches(rings.starts)
    )
    return dict(zip(rings.shapes[shape_ends].tolist(), text.split("\n")[:-1], strict=True))


def _text(
    points: Points, controls: Points, starts: Indices, endings: Indices, relative: bool
) -> str:
    """The commands of some rings. `endings` are marks; that of a shape's last has a line break."""
    # A ring moves to its last vertex and then draws to each in turn.
    ring, heads, lasts = owners(starts), starts[:-1], starts[1:] - 1
    previous = points[ring_neighbours(starts)[0]]
    step, cubic = points - previous, controls[:, 0] != controls[:, 1]
    curved = cubic | (controls[:, 0] != points)
    level, upright = ~curved & (step.imag == 0), ~curved & (step.real == 0)
    is_relative = relative & ((np.arange(len(points)) - heads[ring] + 1) % _RELATIVE_RUN > 0)
    drawn = curved | (step != 0)
    drawn[lasts] = curved[lasts]  # closing the ring draws a last line

    # A row of words a vertex: M x y, the command, its six numbers, and Z. Few of them are used.
    used = np.zeros((len(points), 11), bool)
    used[heads, :3] = used[lasts, 10] = True
    used[:, 3:10] = np.column_stack(
        [drawn, cubic, cubic, curved, curved, drawn & ~upright, drawn & ~level]
    )
    words = np.empty(used.shape, np.intp)
    words[heads, 1:3] = points[lasts].view(float).reshape(-1, 2)
    words[:, 4:10] = (np.column_stack([controls, points]) - (previous * is_relative)[:, None]).view(
        float
    )
    words[:, 3] = np.select([cubic, curved, level, upright], [0, 1, 2, 3], 4) + 5 * is_relative
    words[heads, 0], words[lasts, 10] = 10, endings
    (places,) = used.ravel().nonzero()
    words, is_number = words.take(places), np.tile(_IS_NUMBER, len(used)).take(places)

    # A number needs no space before it after a letter, or if its point cannot belong to the last.
    fractional = np.roll(words // UNIT * UNIT != words, 1) & (words > 0) & (words < UNIT)
    numbers, texts = _spell(words)
    numbers = len(_MARKS) + 2 * numbers + (np.roll(is_number, 1) & ~fractional)
    text = np.append(_MARKS, texts).take(np.where(is_number, numbers, words))
    return text.tobytes().translate(None, b"\0").decode()


def _spell(values: Indices) -> tuple[Indices, Array]:
    """Spell each distinct value once: the values' indices, and each bare and with a separator.

    The words are rows of bytes, with a zero for each character that is left out.
    """
    least = values.min()
    present = np.zeros(values.max() - least + 1, bool)
    present[values - least] = True
    distinct = np.flatnonzero(present) + least
    size = np.abs(distinct)[:, None]
    places = 10 ** np.arange(max(len(str(size.max())), DECIMALS + 1))[::-1]
    digits = ord("0") + size // places % 10
    whole = digits[:, :-DECIMALS] * (size >= places[:-DECIMALS])
    whole[distinct == 0, 0] = ord("0")
    has_rest = size % (10 * places[-DECIMALS:]) > 0
    point, fraction = ord(".") * has_rest[:, :1], digits[:, -DECIMALS:] * has_rest
    words = np.column_stack([distinct, whole, point, fraction]).astype(np.uint8).repeat(2, axis=0)
    words[:, 0] = np.where(distinct[:, None] < 0, ord("-"), [0, ord(" ")]).ravel()
    index = np.empty(len(present), np.int32)
    index[distinct - least] = np.arange(len(distinct))
    return index[values - least], words.view(f"S{words.shape[1]}").ravel()
