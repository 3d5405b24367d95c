"""Outlines become SVG path data."""

import numpy as np

from depixel.arrays import batches, owners, ring_neighbours
from depixel.kinds import Array, Indices, Mask, Points
from depixel.scene import DECIMALS
from depixel.scene.outlines import Outlines

# Cairo rounds each relative step, so the errors add up. An absolute one this often resets them.
_RELATIVE_RUN = 32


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
    text = "".join(
        _text(rings.points[items], rings.controls[items], starts, shape_ends[lists], relative)
        for lists, items, starts in batches(rings.starts)
    )
    return dict(zip(rings.shapes[shape_ends].tolist(), text.split("\n")[:-1], strict=True))


def _text(
    points: Points, controls: Points, starts: Indices, shape_ends: Mask, relative: bool
) -> str:
    """The commands of some rings, with a line break after each that ends its shape."""
    # A ring moves to its last vertex and then draws to each in turn.
    ring, heads, lasts = owners(starts), starts[:-1], starts[1:] - 1
    previous = points[ring_neighbours(starts)[0]]
    step, curved = points - previous, controls != points
    level, upright = ~curved & (step.imag == 0), ~curved & (step.real == 0)
    is_relative = relative & ((np.arange(len(points)) - heads[ring] + 1) % _RELATIVE_RUN > 0)
    origin = previous * is_relative
    drawn = curved | (step != 0)
    drawn[lasts] = curved[lasts]  # closing the ring draws a last line

    # A row of words a vertex: M x y, the command, its four numbers, Z, and the end of a shape.
    values = np.zeros((len(points), 6), np.int32)
    values[heads, :2] = points[lasts].view(float).reshape(-1, 2)
    values[:, 2:] = np.column_stack([controls - origin, points - origin]).view(float)
    spaced = np.zeros(values.shape, bool)
    spaced[:, [1, 3]], spaced[:, 4], spaced[:, 5] = True, curved, ~upright
    command = np.select([curved, level, upright], [0, 1, 2], 3) + 4 * is_relative
    marks = [b"Q", b"H", b"V", b"L", b"q", b"h", b"v", b"l", b"M", b"Z", b"Z\n"]
    numbers, texts = _spell(values)
    words = np.empty((len(points), 9), np.int32)
    words[:, [1, 2, 4, 5, 6, 7]] = len(marks) + 2 * numbers + spaced
    words[:, 0], words[:, 3], words[:, 8] = 8, command, 9
    words[lasts[shape_ends], 8] = 10
    used = np.zeros(words.shape, bool)
    used[heads, :3] = used[lasts, 8] = True
    used[:, 3:8] = np.column_stack([drawn, curved, curved, drawn & ~upright, drawn & ~level])
    return np.append(marks, texts)[words[used]].tobytes().translate(None, b"\0").decode()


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
