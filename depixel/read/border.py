"""What lies beyond the canvas: transparency round a sprite, or more of a scene."""

from collections.abc import Sequence

import numpy as np

from depixel.kinds import Pixels
from depixel.options import Border, Options

FAINT = 16
"""An alpha under this is the last of a glow or a shadow, and counts as clear."""

CLEAR_RIM = 0.2
"""The share of its rim that a sprite leaves clear: half that of the most tightly cropped real
sprite measured."""


def choose_border(frames: Sequence[Pixels], options: Options) -> Border:
    """The border that was asked for; for `auto`, one choice for all the frames."""
    if options.border != "auto":
        return options.border
    clear = np.logical_or.reduce([frame[..., 3] < FAINT for frame in frames])
    rim = np.concatenate([clear[0], clear[-1], clear[:, 0], clear[:, -1]])
    # A button or a crate fills its canvas but for the rounded corners.
    corners = np.count_nonzero(clear[[0, 0, -1, -1], [0, -1, 0, -1]])
    return "clear" if corners >= 2 or rim.mean() >= CLEAR_RIM else "extend"
