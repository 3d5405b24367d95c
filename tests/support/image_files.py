"""Pictures as files: saved by Pillow, enlarged, or put together byte by byte."""

import io
import struct
import subprocess
import zlib
from pathlib import Path

import numpy as np
from PIL import Image

import depixel
from depixel.options import Options
from depixel.read import read
from support.renderers import program

with Image.open(Path(__file__).parents[1] / "cases/read/p3_red.png") as _image:
    DISPLAY_P3 = _image.info["icc_profile"]


def load(source, **options):
    return read(source, Options(**options))


def still(source, **options):
    (frame,) = load(source, **options).frames
    return frame


def svg_from(source, **options):
    return depixel.to_svg(depixel.vectorize(source, **options))


def saved(picture, kind, mode=None, **how):
    image = picture if isinstance(picture, Image.Image) else Image.fromarray(picture)
    file = io.BytesIO()
    (image.convert(mode) if mode else image).save(file, kind, **how)
    return file.getvalue()


def animated(frames, kind, **how):
    first, *rest = (Image.fromarray(frame) for frame in frames)
    return saved(first, kind, save_all=True, append_images=rest, **how)


def written_by(command, folder):
    """Run another program in a folder, and give the file that its last word names."""
    name, *words = command.split()
    path = program("magick", "convert") if name == "magick" else program(name)
    subprocess.run([path, *words], cwd=folder, check=True, capture_output=True)
    return (folder / words[-1].split(":")[-1]).read_bytes()


def enlarged(pixels, factor, how=Image.Resampling.NEAREST):
    size = (round(pixels.shape[1] * factor), round(pixels.shape[0] * factor))
    return np.asarray(Image.fromarray(pixels).resize(size, how))


def png(width, height, depth, colour_type, rows, before=()):
    """A PNG of unfiltered rows of bytes, with the chunks (name, data) `before` them."""
    header = struct.pack(">IIBBBBB", width, height, depth, colour_type, 0, 0, 0)
    data = zlib.compress(b"".join(b"\0" + row for row in rows))
    chunks = [(b"IHDR", header), *before, (b"IDAT", data), (b"IEND", b"")]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(body)) + name + body + struct.pack(">I", zlib.crc32(name + body))
        for name, body in chunks
    )


def sprite(seed, clear=True):
    """An outlined, shaded and speckled blob, 20 to 36 pixels a side, in well separated colours."""
    rng = np.random.default_rng(seed)
    height, width = rng.integers(20, 37, 2)
    y, x = np.mgrid[-1 : 1 : height * 1j, -1 : 1 : width * 1j]
    turn = np.arctan2(y, x)
    reach = 0.75 + sum(0.08 * np.cos(k * turn + rng.uniform(0, 7)) for k in (2, 3, 5))
    body = np.hypot(x, y) < reach
    inner = np.logical_and.reduce([np.roll(body, by, axis) for by in (-1, 1) for axis in (0, 1)])
    shades = 2 + (x + y > 0.1) + (x + y > 0.6)
    shades[rng.random(body.shape) < 0.06] = 5
    levels = np.array(np.meshgrid(*[[30, 110, 190]] * 3)).reshape(3, -1).T[1:]
    colours = np.full((6, 4), 255, np.uint8)
    colours[0], colours[1, :3] = (0 if clear else 255), 0
    colours[2:, :3] = rng.permutation(levels)[:4]
    return colours[np.where(inner & body, shades, body)]
