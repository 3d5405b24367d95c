"""The tools that are compared. Each turns black on white into the same picture, larger."""

import shutil
import subprocess
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PIL import Image

import depixel
from benchmarks import vtracing
from benchmarks.common import png
from depixel.options import CurveMethod

Enlarge = Callable[[Image.Image], Image.Image]

SCALE = 16
"""Every result is judged as a picture this many times the source's size."""

# The default of 2 drops specks, and the default turn policy cuts thin diagonal lines.
_POTRACE = ("potrace", "--svg", "--turdsize", "0", "--turnpolicy", "black")
_XBRZ = ("xbrzscale", "6")


class Tool(NamedTuple):
    name: str
    setting: str
    enlarge: Enlarge
    installed: bool = True


def with_depixel(curves: CurveMethod, source: Image.Image) -> Image.Image:
    return drawn(depixel.to_svg(depixel.vectorize(source, curves=curves)), source.size)


def drawn(svg: str | bytes, size: tuple[int, int]) -> Image.Image:
    return depixel.rasterize(svg, (size[0] * SCALE, size[1] * SCALE))


def tools() -> list[Tool]:
    methods: tuple[CurveMethod, ...] = ("fit", "paper", "plain")
    has_vtracer = vtracing.version() is not None
    return [
        *(Tool(f"depixel {m}", f"`--curves {m}`", partial(with_depixel, m)) for m in methods),
        Tool("vtracer", "its defaults, but filter_speckle 0", _with_vtracer, has_vtracer),
        Tool("vtracer, enlarged", vtracing.SETTING, _with_vtracer_enlarged, has_vtracer),
        Tool("potrace", f"`{' '.join(_POTRACE)}`", _with_potrace, bool(shutil.which(_POTRACE[0]))),
        Tool(
            "xbrzscale",
            f"`{' '.join(_XBRZ)}`, its largest factor, then bicubic interpolation",
            _with_xbrz,
            bool(shutil.which(_XBRZ[0])),
        ),
    ]


def _with_vtracer(source: Image.Image) -> Image.Image:
    return drawn(vtracing.vtrace(png(source), {"filter_speckle": 0}), source.size)


def _with_vtracer_enlarged(source: Image.Image) -> Image.Image:
    svg = vtracing.vtrace(png(source, vtracing.ENLARGEMENT), vtracing.KEEP_PIXELS)
    return drawn(svg, source.size)


def _with_potrace(source: Image.Image) -> Image.Image:
    pgm = b"P5 %d %d 255\n" % source.size + source.convert("L").tobytes()
    svg = subprocess.run(_POTRACE, input=pgm, capture_output=True, check=True).stdout
    return drawn(svg, source.size)


def _with_xbrz(source: Image.Image) -> Image.Image:
    with tempfile.TemporaryDirectory() as folder:
        small, large = Path(folder, "small.png"), Path(folder, "large.png")
        source.convert("RGBA").save(small)
        subprocess.run([*_XBRZ, small, large], capture_output=True, check=True)
        with Image.open(large) as image:
            size = (source.width * SCALE, source.height * SCALE)
            return image.resize(size, Image.Resampling.BICUBIC)
