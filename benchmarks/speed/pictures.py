"""The pictures that are timed: a folder's sprites, a screen tiled from them, and hard cases."""

from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image, UnidentifiedImageError

Size = tuple[int, int]

SCREEN: Size = (256, 224)
MAP: Size = (1024, 1024)


def sprites_in(folder: Path) -> list[Image.Image]:
    """The pictures in a folder, by name. Other files are passed over."""
    sprites = []
    for path in sorted(filter(Path.is_file, folder.iterdir())):
        try:
            with Image.open(path) as image:
                sprites.append(image.convert("RGBA"))
        except UnidentifiedImageError:
            continue
    return sprites


def tiled(sprites: list[Image.Image], size: Size) -> Image.Image:
    """A screen packed with the sprites, and repeated so that every size is equally busy."""
    screen = np.asarray(_screen(sprites))
    beyond = [(0, size[1] - SCREEN[1]), (0, size[0] - SCREEN[0]), (0, 0)]
    return Image.fromarray(np.pad(screen, beyond, mode="wrap"))


def noise(size: Size) -> Image.Image:
    """Four unlike colours at random: the most regions and junctions."""
    colours = np.array([(0, 0, 0), (255, 255, 255), (220, 30, 30), (40, 60, 220)], np.uint8)
    return Image.fromarray(np.random.default_rng(0).choice(colours, size[::-1]))


def checkerboard(size: Size) -> Image.Image:
    """Every pair of diagonals crosses."""
    return Image.fromarray(np.indices(size[::-1]).sum(axis=0) % 2 == 0).convert("RGB")


def spiral(size: Size) -> Image.Image:
    """One arm, three pixels wide, that winds outwards to the edges."""
    pitch = 6
    y, x = np.indices(size[::-1])
    # Stretched to the canvas, it covers the same share of every size.
    place = (x - size[0] / 2) * size[1] / size[0] + 1j * (y - size[1] / 2)
    radius = np.abs(place)
    depth = (radius - pitch * np.angle(place) / (2 * np.pi)) % pitch
    # The arm ends squarely before it reaches an edge, which would cut it into many short curves.
    arm = (depth < pitch / 2) & (radius - depth < size[1] / 2 - pitch)
    return Image.fromarray(~arm).convert("RGB")


def _screen(sprites: list[Image.Image]) -> Image.Image:
    """Each sprite in turn goes as high as it can, until none would show."""
    screen = Image.new("RGBA", SCREEN, "white")
    filled_to = np.zeros(screen.width, int)
    while True:
        before = filled_to.sum()
        for sprite in sprites:
            tops = sliding_window_view(filled_to, min(sprite.width, screen.width)).max(axis=1)
            left, top = int(tops.argmin()), int(tops.min())
            if top < screen.height:
                screen.alpha_composite(sprite, (left, top))
                filled_to[left : left + sprite.width] = top + sprite.height
        if filled_to.sum() == before:
            return screen.convert("RGB")
