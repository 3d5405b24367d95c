"""Sprites and tiles from Debian's games, whose ramps are listed in labels.txt."""

import io
import zipfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.materials.generated import Example
from depixel.arrays import packed

PACKAGES = "angband-data", "crawl-tiles-data", "mrrescue"


def examples(share: Path) -> Iterator[Example]:
    """`share` is where the packages' /usr/share is."""
    for line in Path(__file__).with_name("labels.txt").read_text("utf-8").splitlines():
        if line.startswith("#"):
            continue
        name, box, *ramps = line.split()
        file, _, member = name.partition("!")
        data = zipfile.Path(share / file, member) if member else share / file
        x, y, width, height = map(int, box.split(","))
        image = Image.open(io.BytesIO(data.read_bytes())).convert("RGBA")
        pixels = np.array(image.crop((x, y, x + width, y + height)))
        pixels[pixels[..., 3] == 0] = 0
        materials = np.zeros((height, width), int)
        for number, ramp in enumerate(ramps):
            colours = np.frombuffer(bytes.fromhex(ramp.replace(",", "")), "<u4")
            materials |= np.isin(packed(pixels), colours) << number
        yield Example(pixels, materials, is_busy=bool(ramps))
