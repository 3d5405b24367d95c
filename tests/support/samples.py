"""Small pictures that the tests of the SVG share, and their way through the tracer."""

import numpy as np

from depixel import draw as drawing
from depixel.options import Options
from depixel.write.svg import write_svg
from support.sprites import draw
from support.tracing import trace

FACE = draw("""
    ____####____
    __##;;,,##__
    _#;;,,...,#_
    _#;,.#..#.#_
    #;,,.#..#..#
    #;,........#
    #;,.r....r.#
    #;,,.rrrr..#
    _#;,,....,#_
    _#;;,,,,,;#_
    __##;;;;##__
    ____####____
""")

FLAG = draw("""
    bbbbrrrrgggg
    bbbrrrRgggg.
    bbrrrRRggg..
    brrrR##gg..,
    rrrRR##g..,,
    rrRRggg..,,;
    rRRggg..,,;;
    RRggg..,,;;;
""")

GLASS = draw("""
    __######__
    _#ttt..,#_
    #tttt..,,#
    #tt__t.,;#
    _#tttt,;#_
    __######__
""")


def ramps():
    """Red rising to the right and green downwards, so that no one ramp of colours fits."""
    y, x = np.mgrid[:12, :12]
    return np.dstack([60 + 8 * x, 70 + 8 * y, 120 + 0 * x, 255 + 0 * x]).astype(np.uint8)


def scene_of(pixels, border=None, **options):
    border = border or ("clear" if (pixels[..., 3] == 0).any() else "extend")
    return trace(pixels, Options(**options), border)


def svg_from(scenes, options, durations=(), loops=0):
    return write_svg(drawing.draw(scenes, options, durations, loops))


def svg_of(pixels, upscale=8, border=None, **options):
    return svg_from([scene_of(pixels, border, **options)], Options(upscale=upscale, **options))


def size_of(pixels, zoom=8):
    return round(pixels.shape[1] * zoom), round(pixels.shape[0] * zoom)
