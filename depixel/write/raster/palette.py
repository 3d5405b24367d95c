"""Frames in a limited set of colours, without dithering, which would crawl in an animation."""

import zlib
from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np
from PIL import Image

from depixel.arrays import Array, Colours, Indices, Pixels, chunks, packed, premultiplied, unpacked
from depixel.options.values import MOST_COLOURS
from depixel.write.raster.pixels import bands

_EXACT = 192
"""So many of the commonest colours, the artist's, stay exact. A quarter is left for blends."""

HALF_OPAQUE = 128
"""Where a format has no partial alpha, a pixel with less than this is left out."""

_PAIRS = 2**20
"""Colours times palette entries that are compared at once."""


class Reel:
    """Frames kept compressed, with a count of their colours.

    A palette must suit all frames, so none can be written before the last is drawn.
    """

    def __init__(self, frames: Iterable[Pixels]) -> None:
        self._frames: list[list[bytes]] = []
        counts: Counter[int] = Counter()
        for frame in frames:
            self._shape = frame.shape[:2]
            self._frames.append([])
            for band in bands(frame):
                codes, lengths = _runs(band)
                self._frames[-1].append(zlib.compress(np.stack([codes, lengths]).data, 1))
                distinct, which = np.unique(codes, return_inverse=True)
                totals = np.bincount(which, lengths).astype(int)
                counts.update(dict(zip(distinct.tolist(), totals.tolist(), strict=True)))
        commonest_first = sorted(counts, key=lambda code: (-counts[code], code))
        self.colours = unpacked(np.array(commonest_first, np.uint32))

    def frames(self, values: Array) -> Iterator[Array]:
        """The frames again, with each of `colours` replaced by its item of `values`."""
        codes = packed(self.colours)
        order = np.argsort(codes)
        for parts in self._frames:
            frame = np.empty((*self._shape, *values.shape[1:]), values.dtype)
            for band, data in zip(bands(frame), parts, strict=True):
                found, lengths = np.frombuffer(zlib.decompress(data), np.uint32).reshape(2, -1)
                runs = values[order[np.searchsorted(codes, found, sorter=order)]]
                band[...] = runs.repeat(lengths, axis=0).reshape(band.shape)
            yield frame


def snap(pixels: Pixels, colours: Pixels) -> Pixels:
    """Replaces each pixel, in place, by the nearest of `colours`."""
    for band in bands(pixels):
        codes, lengths = _runs(band)
        distinct, which = np.unique(codes, return_inverse=True)
        nearest_codes = packed(colours)[nearest(unpacked(distinct), colours)]
        band[...] = unpacked(nearest_codes[which].repeat(lengths)).reshape(band.shape)
    return pixels


def nearest(colours: Pixels, palette: Pixels) -> Indices:
    """For each colour, the first entry that is the same, or else the one that looks most alike."""
    entries, first = np.unique(_visible(palette), return_index=True)
    place = np.searchsorted(entries, _visible(colours)).clip(max=len(entries) - 1)
    indices: Indices = first[place]
    missing = np.flatnonzero(entries[place] != _visible(colours))
    looks = _look(palette)
    for part in chunks(len(missing), max(1, _PAIRS // len(palette))):
        distances = np.square(_look(colours[missing[part]])[:, None] - looks).sum(axis=2)
        indices[missing[part]] = distances.argmin(axis=1)
    return indices


def extended(palette: Pixels, colours: Pixels) -> Pixels | None:
    """The palette with those of `colours` that it lacks, or None if they do not fit.

    They go at its end, and once it is full in place of the last entries that are not in use.
    """
    new = colours[~np.isin(_visible(colours), _visible(palette))]
    used = nearest(colours[np.isin(_visible(colours), _visible(palette))], palette)
    unused = np.setdiff1d(np.arange(len(palette)), used)[::-1]
    room = MOST_COLOURS - len(palette)
    if len(new) > room + len(unused):
        return None
    result = np.concatenate([palette, new[:room]])
    result[unused[: len(new[room:])]] = new[room:]
    return result


def reduced(colours: Pixels) -> Pixels:
    """A palette to stand for colours that are opaque or clear, and come commonest first."""
    if len(colours) <= MOST_COLOURS:
        return colours
    clear, opaque = colours[colours[:, 3] == 0], colours[colours[:, 3] > 0]
    room = MOST_COLOURS - _EXACT - len(clear)
    rest = Image.fromarray(opaque[None, _EXACT:, :3]).quantize(room)
    blends = np.array(rest.getpalette("RGBA"), np.uint8).reshape(-1, 4)[:room]
    return np.concatenate([clear, opaque[:_EXACT], blends])


def without_partial_alpha(colours: Pixels) -> Pixels:
    result = colours.copy()
    result[:, 3] = np.where(colours[:, 3] < HALF_OPAQUE, 0, 255)
    return result


def _runs(band: Pixels) -> tuple[Colours, Colours]:
    """Each run of equal pixels, as its colour and length. A traced picture has few of them."""
    codes = packed(band).ravel()
    starts = np.flatnonzero(np.append(True, codes[1:] != codes[:-1]))
    return codes[starts], np.diff(starts, append=len(codes)).astype(np.uint32)


def _visible(colours: Pixels) -> Colours:
    """Codes in which all clear colours are one."""
    return np.where(colours[:, 3] > 0, packed(colours), np.uint32(0))


def _look(colours: Pixels) -> Array:
    """Premultiplied, with alpha counting so much that opaque is never taken for clear."""
    return premultiplied(colours) * np.array([1, 1, 1, 2], np.float32)
