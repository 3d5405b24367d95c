"""A plain lossless WebP bitstream, band by band, for frames that libwebp has no room for.

libwebp needs some 25 bytes for each pixel. This needs almost none, and makes larger files: its
prefix codes are fixed, and it copies only from the pixel above or the one to the left.
"""

from collections.abc import Iterator

import numpy as np

from depixel.arrays import Array, Colours, Indices, Pixels, chunks, packed

_BAND = 2**18
_LONGEST_COPY = 4096

_ABOVE, _LEFT, _LITERAL = range(3)
"""Where a pixel comes from. The first two are also the format's distance symbols."""

_GREEN_LENGTHS = [9] * 256 + [5] * 8 + [6] * 16
"""The bits of each symbol that starts a step: a literal's green, or a copy's length."""

_BYTE_LENGTHS = [8] * 256

_Fields = tuple[Array, Array]
"""Numbers, and how many bits each takes in the stream."""


def vp8l(frame: Pixels) -> bytes:
    """The contents of a VP8L chunk."""
    parts, left_over = [], np.empty(0, np.uint8)
    for values, widths in _fields(frame):
        octets = values.astype("<u8")[:, None].view(np.uint8)
        bits = np.unpackbits(octets, axis=1, bitorder="little")[np.arange(64) < widths[:, None]]
        bits = np.append(left_over, bits)
        whole, left_over = np.split(bits, [len(bits) // 8 * 8])
        parts.append(np.packbits(whole, bitorder="little").tobytes())
    return b"".join([*parts, np.packbits(left_over, bitorder="little").tobytes()])


def _fields(frame: Pixels) -> Iterator[_Fields]:
    height, width = frame.shape[:2]
    yield _header(width, height)
    codes = packed(frame).ravel()
    for band in chunks(len(codes), _BAND):
        start, stop, _ = band.indices(len(codes))
        sources = np.full(stop - start, _LITERAL, np.uint8)
        for source, back in (_LEFT, 1), (_ABOVE, width):
            if (first := max(start, back)) < stop:
                same = codes[first:stop] == codes[first - back : stop - back]
                sources[first - start :][same] = source
        is_step = np.append(True, sources[1:] != sources[:-1]) | (sources == _LITERAL)
        is_step[::_LONGEST_COPY] = True
        steps = np.flatnonzero(is_step)
        copies, widths = _copies(np.diff(steps, append=len(sources)), sources[steps])
        is_literal = sources[steps] == _LITERAL
        literals = _literals(codes[start + steps])
        yield np.where(is_literal, literals, copies), np.where(is_literal, 33, widths)


def _header(width: int, height: int) -> _Fields:
    # The signature, the size, "has alpha", version 0, and no transform, cache or second code.
    fields = [(0x2F, 8), (width - 1, 14), (height - 1, 14), (1, 1), (0, 3), (0, 3)]
    # The lengths are sent in a code of their own: two bits each for 5, 6, 8 and 9.
    order, used = (17, 18, 0, 1, 2, 3, 4, 5, 16, 6, 7, 8, 9), (5, 6, 8, 9)
    words = dict(zip(used, _words([2] * 4).tolist(), strict=True))
    for lengths in _GREEN_LENGTHS, *[_BYTE_LENGTHS] * 3:
        fields += [(0, 1), (len(order) - 4, 4), *((2 * (n in used), 3) for n in order), (0, 1)]
        fields += ((words[length], 2) for length in lengths)
    fields += (1, 1), (1, 1), (0, 1), (_ABOVE, 1), (_LEFT, 8)  # a simple code of two distances
    values, widths = np.array(fields).T
    return values, widths


def _words(lengths: list[int]) -> Indices:
    """The canonical prefix code with these lengths, each word reversed as the stream has it."""
    words, used = np.zeros(len(lengths), np.int64), 0.0
    for symbol in np.argsort(lengths, kind="stable"):
        length = lengths[symbol]
        words[symbol] = int(f"{int(used * 2**length):0{length}b}"[::-1], 2)
        used += 2.0**-length
    return words


_GREEN_WORDS, _BYTE_WORDS = _words(_GREEN_LENGTHS), _words(_BYTE_LENGTHS)


def _literals(codes: Colours) -> Indices:
    red, blue, alpha = (_BYTE_WORDS[codes >> shift & 255] for shift in (0, 16, 24))
    green = _GREEN_WORDS[codes >> 8 & 255]
    bits: Indices = green | red << 9 | blue << 17 | alpha << 25
    return bits


def _copies(lengths: Indices, sources: Array) -> _Fields:
    """A length is a symbol for its two leading bits, and then the rest of them."""
    value = lengths - 1
    extra = np.maximum(np.frexp(value)[1] - 2, 0)
    symbol = 256 + 2 * extra + (value >> extra)
    width = np.take(_GREEN_LENGTHS, symbol)
    rest = value & ((1 << extra) - 1) | sources.astype(np.int64) << extra
    return _GREEN_WORDS[symbol] | rest << width, width + extra + 1
