"""The kinds of array, and whole-array tools for lists of lists and for graphs.

A list of lists is one flat array and its `starts`: list k is `flat[starts[k]:starts[k + 1]]`.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
"""For the tools that take any kind. Elsewhere, use one of the kinds below."""
Points = NDArray[np.complex128]
"""Places or directions, x + iy, with y down."""
Indices = NDArray[np.signedinteger[Any]]
"""Places in another array, or counts."""
Floats = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]
Colours = NDArray[np.uint32]
"""RGBA as one number each, with red in the lowest byte. Clear is 0."""
Pixels = NDArray[np.uint8]
"""RGBA with axes (row, column, channel), not premultiplied; a clear pixel is all zeros."""

HEADINGS = np.array([1, 1j, -1, -1j])
"""East, south, west and north."""

LUMA = np.array([299, 587, 114])
"""The shares of red, green and blue in brightness, in thousandths."""

ODD = 0x9E3779B97F4A7C15
"""A multiplier that mixes 64 bits well and, being odd, has an inverse."""

# Items that are worked on at once: enough to hide numpy's overhead, few enough to stay in cache.
_BATCH = 1 << 16

# glibc hands freed memory back to the system, and pays a fault for each page when numpy next asks
# for it. Having seen one block this large freed, it keeps twice as much. No page is touched here.
np.empty(30 << 20, np.uint8)


def packed(pixels: Pixels) -> Colours:
    """One number for each pixel: a view, if the pixels are contiguous."""
    return np.ascontiguousarray(pixels).view("<u4")[..., 0]


def unpacked(colours: Array) -> Pixels:
    return np.ascontiguousarray(colours, "<u4")[..., None].view(np.uint8)


def premultiplied(pixels: Pixels) -> Floats:
    """From 0 to 255: the form in which colours mix."""
    values = pixels.astype(np.float32)
    values[..., :3] *= values[..., 3:] / 255
    return values


def starts_of(lengths: Array) -> Indices:
    """The starts of lists with these lengths."""
    starts = np.zeros(len(lengths) + 1, np.intp)
    np.add.accumulate(lengths, out=starts[1:])
    return starts


def owners(starts: Indices) -> Indices:
    """For each item, the list that it is in."""
    return np.arange(len(starts) - 1).repeat(starts[1:] - starts[:-1])


def ranges(first: Indices, lengths: Indices) -> Indices:
    """`first[k], first[k] + 1, ...` with `lengths[k]` terms, for each k in turn."""
    starts = starts_of(lengths)
    return (first - starts[:-1]).repeat(lengths) + np.arange(starts[-1])


def rotated(starts: Indices, firsts: Indices) -> Indices:
    """All items, with each list begun at this one of its places and then gone round."""
    heads, sizes = starts[:-1], starts[1:] - starts[:-1]
    return ranges(np.ravel([heads + firsts, heads], "F"), np.ravel([sizes - firsts, firsts], "F"))


def sorting(keys: Indices) -> Indices:
    """The order of a stable sort of 32-bit keys, several times as fast as `argsort` finds it."""
    return np.sort(keys.astype(np.int64) << 32 | np.arange(len(keys))) & 0xFFFFFFFF


def greatest_of_each(sets: Indices, *keys: Array) -> Indices:
    """For each set that occurs, in their order, its greatest item. Later keys break ties."""
    order = np.lexsort((*keys[::-1], sets))
    return order[np.diff(sets[order], append=-1) != 0]


def chunks(count: int, size: int | None = None) -> list[slice]:
    """Slices that take `count` items `size` at a time, or else a batch at a time."""
    size = size or _BATCH
    return [slice(at, at + size) for at in range(0, count, size)]


def batches(starts: Indices, scale: int = 1) -> Iterator[tuple[slice, slice, Indices]]:
    """Whole lists in batches, at least one: which lists, which items, and their own starts.

    `scale` makes the batches that many times larger.
    """
    cuts = np.searchsorted(starts, np.arange(scale * _BATCH, starts[-1], scale * _BATCH)).tolist()
    count = len(starts) - 1
    for first, last in pairwise([0, *sorted(set(cuts) - {count}), count]):
        own = starts[first : last + 1]
        yield slice(first, last), slice(own[0], own[-1]), own - own[0]


def ring_neighbours(starts: Indices) -> tuple[Indices, Indices]:
    """The item before and the item after each item, going round its list. None may be empty."""
    before, after = np.arange(-1, starts[-1] - 1), np.arange(1, starts[-1] + 1)
    before[starts[:-1]] = starts[1:] - 1
    after[starts[1:] - 1] = starts[:-1]
    return before, after


def dot(a: Points, b: Points) -> Floats:
    return (a.conj() * b).real


def cross(a: Points, b: Points) -> Floats:
    """Positive where b points to the right of a, y being down."""
    return (a.conj() * b).imag


def unit(vectors: Points) -> Points:
    """The vectors at length 1; a zero vector stays zero."""
    return vectors * (1 / (np.abs(vectors) + 1e-30))


def stretched(points: Points, aspect: float) -> Points:
    """With heights multiplied by `aspect`."""
    return points.real + 1j * aspect * points.imag


def whole(points: Points) -> Points:
    """The nearest points with whole coordinates. `np.round` takes four times as long."""
    return np.rint(np.ascontiguousarray(points).view(float)).view(complex)


def intersection(p: Points, a: Points, q: Points, b: Points) -> Points:
    """Where the lines through p and q with headings a and b meet; between them if parallel."""
    sine = cross(a, b)
    parallel = np.abs(sine) < 1e-3
    along = cross(q - p, b) / np.where(parallel, 1, sine)
    return np.where(parallel, (p + q) / 2, p + a * along)


def sums(index: Indices, values: Points, count: int) -> Points:
    """The sum of the complex values that have each index."""
    return np.bincount(index, values.real, count) + 1j * np.bincount(index, values.imag, count)


def mixed(values: Array) -> Array:
    """A 64-bit hash of each 64-bit number; 0 stays 0."""
    bits = values.view(np.uint64)
    bits = (bits ^ bits >> np.uint64(32)) * np.uint64(ODD)
    return bits ^ bits >> np.uint64(29)


def repeats(starts: Indices, *columns: Array) -> tuple[Indices, Indices]:
    """An example of each kind of list, and each list's kind. None may be empty.

    Lists are of a kind if their items agree in all columns, real or complex, to seven decimals.
    Screens repeat themselves, so much work need be done for the examples only.
    """
    # Weights with no simple ratios fold the columns into one number.
    folded = sum((column * np.exp(k * (0.1 + 1j))).real for k, column in enumerate(columns, 1))
    digits = np.rint(np.asarray(folded) * 1e7).astype(np.int64)
    place = np.arange(1, starts[-1] + 1) - starts[:-1].repeat(np.diff(starts))
    return distinct(np.add.reduceat(mixed(mixed(digits) + mixed(place)), starts[:-1]))


def distinct(hashes: Array) -> tuple[Indices, Indices]:
    """Examples of well-mixed 64-bit hashes, and each one's number among them. It takes no sorting,
    but now and then gives two examples of one hash."""
    index, bits = np.arange(len(hashes)), len(hashes).bit_length() + 1
    slot = (hashes * np.uint64(ODD) >> np.uint64(64 - bits)).astype(np.intp)
    table = np.empty(1 << bits, np.intp)
    table[slot] = index
    example = table[slot]
    example = np.where(hashes[example] == hashes, example, index)
    (examples,) = (example == index).nonzero()
    number = np.empty_like(index)
    number[examples] = index[: len(examples)]
    return examples, number[example]


def components(count: int, a: Indices, b: Indices) -> Indices:
    """Number the connected parts of a graph with edges a-b, in order of their first nodes."""
    root = np.arange(count)
    while len(a):
        np.minimum.at(root, np.maximum(a, b), np.minimum(a, b))
        while not np.array_equal(above := root[root], root):
            root = above
        a, b = root[a], root[b]
        apart = a != b
        a, b = a[apart], b[apart]
    return (np.cumsum(root == np.arange(count)) - 1)[root]


def flooded(open_: Mask, edge: Mask) -> Mask:
    """The open pixels with a way to the edge by their sides: a diagonal outline stops a flood.

    The last two axes are rows and columns, and each picture is flooded alone.
    """
    starts = open_.copy()
    starts[..., 1:] &= ~open_[..., :-1]
    # Rows of open pixels are the nodes, so that a plain backdrop makes a small graph.
    runs = starts.cumsum(dtype=np.int32).reshape(open_.shape)
    above, below = np.s_[..., :-1, :], np.s_[..., 1:, :]
    meet = open_[above] & open_[below] & (starts[above] | starts[below])
    parts = components(int(runs.max()) + 1, runs[above][meet], runs[below][meet])
    is_reached = np.isin(parts, parts[runs[open_ & edge]])
    return open_ & is_reached[runs]


def rim_of(picture: Array) -> Mask:
    """The outermost rows and columns."""
    rim = np.ones(picture.shape[:2], bool)
    rim[1:-1, 1:-1] = False
    return rim


def walks(following: Indices) -> tuple[Indices, Indices]:
    """Put linked lists in order: the items, and the lists' starts.

    `following` is each item's successor, or -1. A cycle starts at its lowest item, and lists come
    in the order of their first items. Pointer doubling keeps this to log(length) passes.
    """
    count = len(following)
    index = np.arange(count)
    linked = following >= 0
    back = index.copy()
    back[following[linked]] = index[linked]
    # One number holds the best first item seen so far and the distance to it. A true head
    # outranks every other item; in a cycle the lowest item wins.
    best = (index + count * (back != index)) << 32
    stride = 1
    while ((offered := best.take(back) + stride) < best).any():
        best, back, stride = np.minimum(best, offered), back.take(back), 2 * stride
    first, rank = best >> 32, best & 0xFFFFFFFF
    first -= count * (first >= count)
    lengths = np.bincount(first, minlength=count)
    order = np.empty(count, np.intp)
    order[starts_of(lengths)[first] + rank] = index
    return order, starts_of(lengths[lengths > 0])


def paths_of(following: Indices) -> tuple[Indices, Indices]:
    """The sides of each path in order, and the paths' starts. Side s ^ 1 is side s backwards."""
    sides, starts = walks(following)
    # Each path has been found in both directions.
    once = np.minimum.reduceat(sides, starts[:-1]) % 2 == 0
    return sides[once.repeat(np.diff(starts))], starts_of(np.diff(starts)[once])
