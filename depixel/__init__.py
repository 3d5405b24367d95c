"""Turn pixel art into smooth vector drawings.

scene = depixel.vectorize("hero.png")
svg = depixel.to_svg(scene, shading="smooth")
image = depixel.rasterize(svg, (288, 288))
depixel.convert("hero.png", "hero.svg")
"""

from typing import TYPE_CHECKING

from depixel.errors import DepixelError, InputError, LimitError, OptionError, OutputError

__version__ = "0.1.0"

__all__ = [
    "DepixelError",
    "InputError",
    "LimitError",
    "OptionError",
    "OutputError",
    "Result",
    "Scene",
    "convert",
    "convert_many",
    "rasterize",
    "to_svg",
    "vectorize",
]

if TYPE_CHECKING:
    from depixel.api import convert, convert_many, rasterize, to_svg, vectorize
    from depixel.conversion.jobs import Result
    from depixel.scene import Scene
else:
    # numpy is loaded on first use, so that the command can set it up, or do without it.
    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module 'depixel' has no attribute {name!r}")
        from depixel import api

        return getattr(api, name)

    def __dir__():
        return sorted({*globals(), *__all__})
