"""Fewer colours, or those of a given palette: the same in all frames, with alpha left as it is."""

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np

from depixel.arrays import LUMA, Array, Floats, Indices, Mask, Pixels, chunks, packed, unpacked
from depixel.colour import oklab, squares
from depixel.errors import InputError
from depixel.options.values import MOST_COLOURS, rgb
from depixel.read.backdrop import backdrop_colour
from depixel.read.colours import NOISE
from depixel.read.decode import decode, is_picture
from depixel.read.json_files import contents, naming
from depixel.read.srgb import in_srgb

_EXACT_COLOURS = 1 << 15
"""With more colours than this, as many boxes of 8 levels a side stand in for them."""

_ROUNDS = 6
"""Of Lloyd's algorithm, which starts near its goal here and moves little after the first few."""

_DOMINANT = 0.25
"""A colour with this share of its group is the artist's own, and is kept rather than averaged."""

_HUE = 3
"""In choosing a few colours, hue counts this many times, since it tells a face from a cap."""

_MATCHING = np.array([1, 1.5, 1.5, 0])
"""Weights on Oklab's axes for a given palette. With less on colour, a dull green turns grey."""

_HOLE = 4
"""How many times worse it is for art and backdrop to share a colour, which looks like a hole."""

_BESIDE = 0.75
"""A shade goes to a colour that it touches, sooner than to a like one in another place."""

_MOST_GIVEN = 4096
"""All the colours of four bits a channel. A picture with more is no palette."""

_PACKING = np.array([1, 1 << 8, 1 << 16])

Palette = tuple[tuple[int, int, int], ...]


def load_palette(path: Path) -> Palette:
    """The colours of a picture, or of a .gpl or .hex file, whatever its name. Raises InputError."""
    with naming(path):
        if is_picture(path):
            picture = decode(path)
            pixels = in_srgb(picture.frames[picture.frames[..., 3] > 0], picture.profile)
            colours = unpacked(np.unique(packed(pixels) & 0xFFFFFF))[:, :3].tolist()
        else:
            colours = list(_listed(contents(path).decode("utf-8-sig", "replace")))
        palette = tuple(dict.fromkeys((red, green, blue) for red, green, blue in colours))
        if not 0 < len(palette) <= _MOST_GIVEN:
            raise InputError(f"a palette has 1 to {_MOST_GIVEN} colours, not {len(palette):,}")
    return palette


def _listed(text: str) -> Iterator[Sequence[int]]:
    is_gimp, has_alpha = text.lstrip().startswith("GIMP Palette"), "Channels: RGBA" in text
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        try:
            if not is_gimp:
                yield from map(rgb, re.findall(r"[^\s,;]+", re.sub(r"(^;|//|# ).*", "", line)))
            elif not re.match(r"#|$|GIMP Palette|\w+:", line):
                # Three levels and a name. Aseprite may put alpha between them.
                levels = bytes(map(int, line.split()[: 3 + has_alpha]))
                red, green, blue, alpha = levels if has_alpha else (*levels, 255)
                yield from [(red, green, blue)] * (alpha > 0)
        except ValueError:
            raise InputError(
                f"line {number}, {line[:20]!r}, is not a colour; a palette is a picture, "
                "or a .gpl or .hex file saved as UTF-8"
            ) from None


def with_colours(frames: Pixels, wanted: int | Palette) -> Pixels:
    """The frames in at most that many of their own colours, or in those that are given."""
    if not isinstance(wanted, int):
        return _recoloured(frames, lambda colours, _: _matched(colours, np.array(wanted)))
    clean = reduced(frames, tolerance=NOISE)
    # Either there is only noise to lose, or it is a photograph and no colour is an artist's.
    if not wanted < len(np.unique(packed(clean[clean[..., 3] > 0]) & 0xFFFFFF)) < MOST_COLOURS:
        return reduced(frames, wanted)
    return _recoloured(clean, lambda colours, counts: _chosen(colours, counts, wanted, clean))


def reduced(frames: Pixels, most: int = MOST_COLOURS, tolerance: float = 0) -> Pixels:
    """At most `most` colours, and no more than bring every pixel within `tolerance` of one."""

    def centres(colours: Indices, counts: Indices) -> Indices:
        if len(colours) <= (1 if tolerance else most):
            return colours
        palette = _seeds(colours, counts, most, tolerance)
        for _ in range(_ROUNDS):
            palette = _centres(colours, counts, _nearest(colours, palette))
        return palette[_nearest(colours, palette)]

    return _recoloured(frames, centres)


def _recoloured(frames: Pixels, change: Callable[[Indices, Indices], Array]) -> Pixels:
    """`change` gives a new RGB for each of the frames' colours, from those and their counts."""
    pixels = packed(frames)
    visible = pixels != 0
    rgb = pixels[visible] & 0xFFFFFF
    if not len(rgb):
        return frames
    keys, counts = np.unique(rgb, return_counts=True)
    if len(keys) > _EXACT_COLOURS:
        # Stretching the top five bits, rather than centring them, keeps black and white.
        rgb = rgb & 0xF8F8F8 | rgb >> 5 & 0x070707
        keys, counts = np.unique(rgb, return_counts=True)
    table = np.zeros(1 << 24, np.uint32)
    table[keys] = change(unpacked(keys)[:, :3].astype(np.int32), counts) @ _PACKING
    result = pixels & 0xFF000000
    result[visible] |= table[rgb]
    return unpacked(result)


def _distances(colours: Indices) -> Floats:
    """From each colour to each."""
    light = colours @ LUMA / 1000
    red, _, blue = colours.T - light
    tint = 0.71 * red + 0.56j * blue
    saturation = np.square(np.abs(tint)[:, None] - np.abs(tint))
    hue = (np.square(np.abs(tint[:, None] - tint)) - saturation).clip(0)
    return np.sqrt(np.square(light[:, None] - light) + saturation + _HUE**2 * hue)


def _matched(colours: Indices, palette: Indices) -> Array:
    own, given = (oklab(each @ _PACKING) * _MATCHING for each in (colours, palette))
    gaps = (squares(own[part, None] - given) for part in chunks(len(colours), 256))
    return np.vstack([palette[part.argmin(axis=1)] for part in gaps])


def _chosen(colours: Indices, counts: Indices, most: int, frames: Pixels) -> Indices:
    """For each colour, one of those that stand best for all: k-medoids, built up, then swapped."""
    costs = np.sqrt(counts)[:, None] * _distances(colours)
    if (backdrop := backdrop_colour(list(frames))) is not None and backdrop[3]:
        is_backdrop = (colours == backdrop[:3]).all(axis=1)
        costs[is_backdrop[:, None] != is_backdrop] *= _HOLE
    chosen: list[int] = []
    for _ in range(_ROUNDS * most):
        others = chosen[len(chosen) == most :]
        served = costs[:, others].min(axis=1, keepdims=True, initial=np.inf)
        chosen = [*others, int(np.minimum(costs, served).sum(axis=0).argmin())]
    costs *= np.where(_touching(colours, frames), _BESIDE, 1)
    return colours[[chosen[nearest] for nearest in costs[:, chosen].argmin(axis=1)]]


def _touching(colours: Indices, frames: Pixels) -> Mask:
    """Whether each two of the frames' colours, in their packed order, lie side by side anywhere."""
    places = np.searchsorted(colours @ _PACKING, packed(frames) & 0xFFFFFF)
    places[frames[..., 3] == 0] = len(colours)
    touch = np.zeros((len(colours) + 1,) * 2, bool)
    touch[places[:, 1:], places[:, :-1]] = touch[places[..., 1:], places[..., :-1]] = True
    return (touch | touch.T)[:-1, :-1]


def _seeds(colours: Indices, counts: Indices, most: int, tolerance: float) -> Indices:
    """The commonest colour, then again and again the one that is served worst."""
    # The root of the count lets a small, distinct thing such as an eye outbid a slight shade.
    weights = np.sqrt(counts)
    chosen = [int(counts.argmax())]
    errors = np.full(len(colours), np.inf)
    while len(chosen) < most:
        errors = np.minimum(errors, np.square(colours - colours[chosen[-1]]).sum(axis=1))
        if errors.max() <= tolerance**2:
            break
        # To undo noise, take the peak of each cloud of colours and not its far side.
        need = errors > tolerance**2 if tolerance else errors
        chosen.append(int((weights * need).argmax()))
    return colours[chosen]


def _nearest(colours: Indices, palette: Indices) -> Indices:
    # Whole numbers under 2²⁴ are exact in float32, so the order of the sums cannot matter.
    a, b = colours.astype(np.float32), palette.astype(np.float32)
    return (np.square(b).sum(axis=1) - 2 * a @ b.T).argmin(axis=1)


def _centres(colours: Indices, counts: Indices, groups: Indices) -> Indices:
    """The colour that stands for each group that has members."""
    order = np.lexsort((-counts, groups))
    used, firsts = np.unique(groups[order], return_index=True)
    commonest = order[firsts]
    totals = np.bincount(groups, counts)[used, None]
    sums = np.stack([np.bincount(groups, counts * channel)[used] for channel in colours.T], axis=1)
    dominant = counts[commonest, None] >= _DOMINANT * totals
    return np.where(dominant, colours[commonest], np.rint(sums / totals)).astype(np.int32)
