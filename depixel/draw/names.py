"""What a group is called in an editor: its colour and its place."""

import colorsys
from bisect import bisect
from functools import lru_cache

from depixel.drawing import Colour

_HUES = {
    15: "red",
    42: "orange",
    70: "yellow",
    165: "green",
    195: "cyan",
    255: "blue",
    300: "purple",
    345: "pink",
    361: "red",
}
"""Each name holds up to this angle of the colour wheel."""


def group_name(colour: Colour, middle: complex) -> str:
    return f"{_colour_name(colour)} at {middle.real:.0f},{middle.imag:.0f}"


@lru_cache(1024)
def _colour_name(colour: Colour) -> str:
    hue, saturation, value = colorsys.rgb_to_hsv(*(level / 255 for level in colour[:3]))
    if value < 0.15 or saturation < 0.12:
        return "black" if value < 0.25 else "grey" if value < 0.85 else "white"
    name = list(_HUES.values())[bisect(list(_HUES), 360 * hue)]
    if name == "orange" and value < 0.75:
        return "brown"
    return f"dark {name}" if value < 0.45 else f"pale {name}" if saturation < 0.4 else name
