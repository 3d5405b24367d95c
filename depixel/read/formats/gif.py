"""GIF. Pillow only unpacks each frame's indices, since it does not compose them as browsers do."""

import io
import struct
from typing import IO, NamedTuple

import numpy as np
from PIL import Image

from depixel.arrays import Pixels
from depixel.read.formats import animation
from depixel.read.formats.animation import Disposal, Patch
from depixel.read.formats.decoded import Decoded, full_palette, opaque_palette
from depixel.read.limits import check_size

_DISPOSALS = {2: Disposal.CLEAR, 3: Disposal.RESTORE, 4: Disposal.RESTORE}
"""4 is not in the standard: some writers count the bits wrongly, and browsers allow for it."""

_GREYS = bytes(level for level in range(256) for _ in "rgb")
"""For a file with no colour table at all."""

_CONTROL, _APPLICATION = b"\xf9", b"\xff"
_LOOPING = (b"\x0bNETSCAPE2.0\x03\x01", b"\x0bANIMEXTS1.0\x03\x01")


class _Frame(NamedTuple):
    left: int
    top: int
    width: int
    height: int
    interlaced: bool
    code_size: int
    codes: bytes
    palette: Pixels
    disposal: Disposal
    duration: int

    def patch(self) -> Patch:
        indices = np.zeros((self.height, self.width), np.uint8)
        if indices.size:
            size, how = (self.width, self.height), (self.code_size, self.interlaced, -1)
            indices = np.asarray(Image.frombytes("L", size, self.codes, "gif", how))
        return Patch(full_palette(self.palette)[indices], self.left, self.top, True, self.disposal)


def read(file: IO[bytes], limited: bool) -> Decoded:
    width, height, flags = struct.unpack("<6xHHB2x", file.read(13))
    frames, plays, has_trailer = _contents(file, _colour_table(file, flags))
    if not frames:
        raise EOFError("it has no frame")
    # Browsers widen the canvas for a first frame that sticks out, and cut the later ones.
    first = frames[0]
    width, height = max(width, first.left + first.width), max(height, first.top + first.height)
    check_size(width, height, len(frames), limited)
    largest = max(frames, key=lambda frame: frame.width * frame.height)
    check_size(max(largest.width, 1), max(largest.height, 1), len(frames), limited)
    warning = f"the GIF has no end mark, and may have been cut off after frame {len(frames)}"
    return Decoded(
        animation.composed(width, height, len(frames), (frame.patch() for frame in frames)),
        animation.durations([frame.duration for frame in frames]),
        plays if len(frames) > 1 else 0,
        first.palette,
        () if has_trailer else (warning,),
    )


def _contents(file: IO[bytes], shared_colours: bytes) -> tuple[list[_Frame], int, bool]:
    """The frames, how often they play, and whether the end mark follows them."""
    frames, plays, control = [], 1, bytes(5)
    # Some writers leave a stray zero between blocks.
    while (kind := file.read(1)) in (b",", b"!", b"\0"):
        if kind == b",":
            frames.append(_frame(file, shared_colours, control))
            control = bytes(5)
        elif kind == b"!":
            label, body = file.read(1), _sub_blocks(file)
            if label == _CONTROL and len(body) >= 5:
                control = body
            elif label == _APPLICATION and body.startswith(_LOOPING):
                # This counts the repeats after the first play, 0 being for ever.
                repeats = int.from_bytes(body[14:16], "little")
                plays = repeats and repeats + 1
    return frames, plays, kind == b";"


def _frame(file: IO[bytes], shared_colours: bytes, control: bytes) -> _Frame:
    """`control` is the graphic control block before it, which holds for this frame alone."""
    left, top, width, height, flags = struct.unpack("<4HB", file.read(9))
    palette = opaque_palette(_colour_table(file, flags) or shared_colours or _GREYS)
    how, delay, clear = struct.unpack_from("<xBHB", control)
    if how & 1:
        palette = full_palette(palette)[: max(len(palette), clear + 1)]
        palette[clear, 3] = 0
    disposal = _DISPOSALS.get(how >> 2 & 7, Disposal.KEEP)
    coding = bool(flags & 0x40), file.read(1)[0], _sub_blocks(file)
    return _Frame(left, top, width, height, *coding, palette, disposal, 10 * delay)


def _colour_table(file: IO[bytes], flags: int) -> bytes:
    return file.read(6 << (flags & 7)) if flags & 0x80 else b""


def _sub_blocks(file: IO[bytes]) -> bytes:
    """The data up to the next empty sub-block, each part still led by its length."""
    data = io.BytesIO()
    while (length := file.read(1)) not in (b"\0", b""):
        data.write(length + file.read(length[0]))
    return data.getvalue()
