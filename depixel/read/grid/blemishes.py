"""What a copy may have picked up that would hide its grid: noise in its alpha, and scanlines."""

import numpy as np

from depixel.arrays import Pixels
from depixel.read.colours import without_hidden

_NEAR = 8
"""Levels of alpha from clear, or from opaque, that nobody can see."""

_DIM = 0.92
"""A scanline has less than this share of the light of the brightest row."""

_LEAST_SCANLINES = 6
"""Fewer are stripes."""

_RESIDUE, _RINGING = 0.02, 160
"""What scanlines may leave unexplained, being a JPEG's noise: a share of the picture's contrast,
and levels in the sum of any one pixel's channels."""


def without_alpha_noise(frames: Pixels) -> Pixels:
    """The same array, unless nearly all partial alpha is scattered just off 0 and 255."""
    alpha = frames[..., 3]
    partial = np.bincount(alpha[(alpha != 0) & (alpha != 255)], minlength=256)
    near = np.r_[partial[: _NEAR + 1], partial[255 - _NEAR :]]
    # One or two levels are a choice, and a faint overlay has nothing opaque.
    if (
        np.count_nonzero(near) < 3
        or near.sum() < max(0.95 * partial.sum(), alpha.size / 10)
        or alpha.max() < 255 - _NEAR
    ):
        return frames
    frames = frames.copy()
    frames[..., 3] = np.where(alpha <= _NEAR, 0, np.where(alpha >= 255 - _NEAR, 255, alpha))
    return without_hidden(frames)


def without_scanlines(frames: Pixels) -> Pixels:
    """The same array, unless it is groups of rows that are each a dimmed copy of the brightest."""
    height = frames.shape[1]
    rows = np.einsum("fyxk->yk", frames, dtype=np.int64)[:, :3].sum(axis=1)
    for period in range(2, min(8, height // 8) + 1):
        groups = rows[: height - height % period].reshape(-1, period)
        means, lit = groups.sum(axis=0), groups[groups.any(axis=1)]
        # Most groups must be dimmed alike, or a bright frame would pass for a scanline.
        dimmed = np.count_nonzero(lit[:, means.argmin()] < _DIM * lit[:, means.argmax()])
        if dimmed < _LEAST_SCANLINES or 2 * dimmed <= len(lit):
            continue
        light = np.einsum("fyxk->yfx", frames[..., :3], dtype=np.float32).reshape(height, -1)
        phases, trials = np.arange(height) % period, []
        for before in range(period):
            source = np.arange(height) - (phases - means.argmax() + before) % period + before
            source = np.where((source < 0) | (source >= height), np.arange(height), source)
            gains = (means[phases] / means[phases[source]].clip(1)).astype(np.float32)
            errors = np.square(light - gains[:, None] * light[source])
            trials.append((errors.sum(), np.count_nonzero(errors > _RINGING**2), source))
        residue, unexplained, source = min(trials, key=lambda trial: trial[0])
        if residue <= _RESIDUE * max(trial[0] for trial in trials) and not unexplained:
            return frames[:, source]
    return frames
