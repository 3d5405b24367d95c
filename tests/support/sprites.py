"""Pictures for tests: drawn as text, made at random, or taken from the optional data folder."""

from pathlib import Path

import numpy as np
import pytest

DATA = Path(__file__).resolve().parents[3] / "shared" / "data"
needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="the sample pictures are not here")

PALETTE = {
    "_": (0, 0, 0, 0),
    ".": (255, 255, 255, 255),
    ",": (235, 235, 235, 255),  # similar to "."
    ";": (200, 200, 200, 255),  # similar to ",", not to "."
    "#": (0, 0, 0, 255),
    "r": (220, 30, 30, 255),
    "R": (170, 20, 20, 255),  # a shade of "r": dissimilar, but within 100
    "g": (30, 180, 60, 255),
    "b": (40, 60, 220, 255),
    "t": (40, 60, 220, 128),
}


def draw(text):
    """RGBA pixels from rows of PALETTE's characters, separated by white space."""
    return np.array([[PALETTE[mark] for mark in row] for row in text.split()], np.uint8)


def random_picture(seed, marks=tuple(PALETTE), largest=12):
    """A small picture in a few colours, from noise to blotches."""
    rng = np.random.default_rng(seed)
    height, width = rng.integers(1, largest + 1, 2)
    colours = np.array([PALETTE[mark] for mark in marks], np.uint8)
    colours = rng.permutation(colours)[: rng.integers(2, 6)]
    strength = rng.random((len(colours), height, width))
    for _ in range(rng.integers(0, 3)):
        strength = strength + np.roll(strength, 1, axis=1) + np.roll(strength, 1, axis=2)
    return colours[strength.argmax(axis=0)]
