"""How much input is taken, and whether it looks like pixel art."""

from depixel.arrays import Pixels
from depixel.errors import InputError, LimitError
from depixel.read.colours import count_colours, count_edges

MAX_SOURCE_SIDE = 4096
"""A square of this side is the most pixels read, all frames together: a large texture atlas."""

MAX_SIDE = 65_535
"""The longest side of a GIF or a TGA. A thin strip costs far more than a square of its area."""

MAX_LAYERS = 16
"""A layered file may hold this many times those pixels, in all its layers together."""

MAX_EDGES = 4_000_000
"""The tracer's time and memory follow the edges. This is a photograph of two megapixels."""

MANY_COLOURS = 1024
"""Four times the largest palette of an indexed file; anti-aliased sprites reach a few hundred."""

BUSY_SIDE, BUSY_COLOURS, BUSY_SHARE = 128, 128, 0.7
"""A grey or indexed photograph is larger than a tile, has more colours than dithered art, and
more of its neighbouring pixels differ than in a scene, where a fifth is already many."""

BYTES_PER_EDGE, LARGE_SVG = 25, 5_000_000
"""About what an edge adds to the SVG of a noisy picture, and the bytes that are worth a word."""

GRAINY_SHARE = 0.4
"""BUSY_SHARE for a picture whose SVG will be large, where a missed warning costs more."""

_REMEDY = "cut it into parts, or pass --no-limits"


def check_size(width: int, height: int, frames: int, limited: bool) -> None:
    if min(width, height, frames) < 1:
        raise InputError("the picture has no pixels")
    if not limited:
        return
    check_area(width, height, frames)
    if max(width, height) > MAX_SIDE:
        raise LimitError(
            f"{width}×{height} pixels is more than the limit of {MAX_SIDE:,} on a side; {_REMEDY}"
        )


def check_area(width: int, height: int, frames: int = 1) -> None:
    if width * height * frames > MAX_SOURCE_SIDE**2:
        size = f"{width}×{height} pixels" + (f" in {frames} frames" if frames > 1 else "")
        limit = f"{MAX_SOURCE_SIDE}×{MAX_SOURCE_SIDE}"
        raise LimitError(f"{size} is more than the limit of {limit} in all; {_REMEDY}")


def check_layers(pixels: int) -> None:
    if pixels > MAX_LAYERS * MAX_SOURCE_SIDE**2:
        raise LimitError(
            f"its layers come to {pixels:,} pixels, more than the limit of {MAX_LAYERS} times "
            f"{MAX_SOURCE_SIDE}×{MAX_SOURCE_SIDE}; flatten it, or pass --no-limits"
        )


def check_edges(frames: Pixels) -> None:
    """Refuse frames with too many pairs of neighbouring pixels that differ."""
    edges = count_edges(frames)
    if edges > MAX_EDGES:
        raise LimitError(
            f"{edges:,} boundary edges, as in a photograph, are more than the limit of "
            f"{MAX_EDGES:,}; use --colors N, or --grid N if it is enlarged, or pass --no-limits"
        )


def doubts(frames: Pixels) -> list[str]:
    """A warning if the first frame does not look like pixel art, with the size if that is large."""
    count = count_colours(frames[0])
    if count <= BUSY_COLOURS:
        return []
    pixels, edges = frames[0, ..., 0].size, count_edges(frames[0])
    share = GRAINY_SHARE if edges * BYTES_PER_EDGE >= LARGE_SVG else BUSY_SHARE
    if count <= MANY_COLOURS and (pixels < BUSY_SIDE**2 or edges <= share * 2 * pixels):
        return []
    said = f"this does not look like pixel art ({count:,} colours)"
    size = count_edges(frames) * BYTES_PER_EDGE
    if size < LARGE_SVG:
        return [f"{said}; --colors N reduces them, and --grid N undoes an enlargement"]
    pitch = max(2, max(frames.shape[1:3]) // BUSY_SIDE)
    return [
        f"{said}, and its SVG may reach {size // 10**6} MB; if it is enlarged, pass the size of "
        f"its pixels as --grid N, or try --grid {pitch} --colors 32 to make pixel art of it"
    ]
