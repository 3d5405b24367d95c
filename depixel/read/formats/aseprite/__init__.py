"""Aseprite's .aseprite and .ase files: each frame as the editor shows it.

The format is described in docs/ase-file-specs.md of the Aseprite project.
"""

from typing import IO

import numpy as np

from depixel.read import limits
from depixel.read.formats.aseprite import compose, parse
from depixel.read.formats.decoded import Decoded


def read(file: IO[bytes], limited: bool) -> Decoded:
    sprite = parse.sprite(file, limited)
    if limited:
        compose.check_sizes(sprite)
        limits.check_layers(compose.work(sprite))
    frames = np.zeros((len(sprite.frames), sprite.height, sprite.width, 4), np.uint8)
    for canvas, frame in zip(frames, sprite.frames, strict=True):
        compose.draw(canvas, sprite, frame)
    wide, high = sprite.pixel_shape
    stretched = f"its pixels are set to {wide}:{high}, and are traced as squares"
    return Decoded(
        frames,
        durations=tuple(frame.duration for frame in sprite.frames) if len(frames) > 1 else (),
        palette=compose.shown_palette(sprite),
        warnings=(stretched,) if wide and high and wide != high else (),
    )
