"""The work that is timed. Each function imports its own tool, so that none pays for another's."""

import io
import os
import subprocess
import warnings
from collections.abc import Sequence
from typing import TYPE_CHECKING

from PIL import Image

import depixel

if TYPE_CHECKING:
    from depixel.options import Shading

OVERSIZE = 4
"""CairoSVG takes as many samples a pixel as depixel's rasterizer does."""


def to_svg(png: bytes, shading: "Shading" = "flat", outline: float | None = None) -> str:
    # The hard cases draw the warning that they do not look like pixel art.
    with warnings.catch_warnings(action="ignore"):
        return depixel.to_svg(depixel.vectorize(png), shading=shading, outline=outline)


def sheet_to_svg(png: bytes, cells: tuple[int, int]) -> str:
    with warnings.catch_warnings(action="ignore"):
        return depixel.to_svg(depixel.vectorize(png, cells=cells))


def to_png(png: bytes, shading: "Shading") -> None:
    depixel.convert(png, io.BytesIO(), format="png", shading=shading)


def render(svg: str, size: tuple[int, int]) -> None:
    from depixel.write.raster.files import raster_file

    raster_file([svg], size, "png")


def render_through_svg2png(svg: str, size: tuple[int, int]) -> None:
    """By CairoSVG's documented interface, which hands the large picture over as a PNG."""
    import cairosvg

    width, height = (side * OVERSIZE for side in size)
    large = cairosvg.svg2png(svg.encode(), output_width=width, output_height=height)
    Image.MAX_IMAGE_PIXELS = None
    Image.open(io.BytesIO(large)).reduce(OVERSIZE).save(io.BytesIO(), "png")


def render_through_surface(svg: str, size: tuple[int, int]) -> None:
    """The same at its quickest: Pillow reads Cairo's memory in place. For opaque pictures only."""
    from cairosvg.parser import Tree
    from cairosvg.surface import PNGSurface

    width, height = (side * OVERSIZE for side in size)
    tree = Tree(bytestring=svg.encode())
    surface = PNGSurface(tree, None, 96, output_width=width, output_height=height).cairo
    large = Image.frombuffer("RGBX", (width, height), surface.get_data(), "raw", "RGBX", 0, 1)
    blue, green, red, _ = large.reduce(OVERSIZE).split()
    Image.merge("RGB", (red, green, blue)).save(io.BytesIO(), "png")


def run_command(command: Sequence[str], folder: str) -> None:
    """Bytecode is cached, as in any installation, but in `folder` and whatever the shell says."""
    environment = {**os.environ, "PYTHONPYCACHEPREFIX": folder, "PYTHONDONTWRITEBYTECODE": ""}
    subprocess.run(command, cwd=folder, env=environment, capture_output=True, check=True)
