"""What lies beyond the canvas: transparency round a sprite, or more of a scene."""

from collections.abc import Sequence
from functools import reduce

import numpy as np

from depixel.arrays import Pixels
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
    clear = reduce(np.minimum, (frame[..., 3] for frame in frames)) < FAINT
    rim = np.concatenate([clear[0], clear[-1], clear[:, 0], clear[:, -1]])
    # A button or a crate fills its canvas but for the rounded corners.
    corners = [clear[0, 0], clear[0, -1], clear[-1, 0], clear[-1, -1]].count(True)
    return "clear" if corners >= 2 or np.count_nonzero(rim) / len(rim) >= CLEAR_RIM else "extend"
