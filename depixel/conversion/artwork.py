"""A page's Scenes become a Drawing for each file: one, or one for each frame and each colour."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

from depixel.arrays import Pixels
from depixel.draw import draw
from depixel.draw.separation import separated
from depixel.draw.trimming import trimmed
from depixel.drawing import Drawing
from depixel.errors import LimitError
from depixel.options import Options
from depixel.options.values import MOST_COLOURS
from depixel.read import Picture
from depixel.read.sheet import numerals
from depixel.scene import Page, Scene
from depixel.write.svg import write_svg


@dataclass(frozen=True, eq=False)
class Artwork:
    """All that one file is made from, in whichever format."""

    drawing: Drawing
    for_rasters: Drawing
    """The same, except that hard edges add no colours, and so have no shading."""
    page: Page
    colours: Pixels | None
    """The only ones that hard edges may have."""
    picture: Picture
    options: Options
    label: str
    """What tells its file from the picture's others."""

    @property
    def lacks_outlines(self) -> bool:
        """Whether strokes were asked for over the colours, and there are none."""
        names = {layer.name for frame in self.drawing.frames for layer in frame}
        return bool(self.options.outline) and "Colours" in names and "Outlines" not in names

    @cached_property
    def svg(self) -> str:
        return write_svg(self.drawing)


def artworks(
    scenes: Sequence[Scene], picture: Picture, options: Options, label: str = ""
) -> list[Artwork]:
    """Just one, unless the options ask for a picture in parts."""
    scenes, timing = trimmed(scenes, options), (picture.durations, picture.loops)
    # Frames are drawn together even if they are split, so that their shading does not flicker.
    drawing = flat = draw(scenes, options, *timing)
    if options.edges == "hard" and options.shading != "flat":
        flat = draw(scenes, replace(options, shading="flat"), *timing)
    made = [Artwork(drawing, flat, scenes[0].page, scenes[0].palette, picture, options, label)]
    if options.split:
        made = [
            replace(made[0], drawing=drawing.still(n), for_rasters=flat.still(n), label=label + end)
            for n, end in enumerate(frame_labels(len(scenes), options))
        ]
    return list(chain(*map(_by_colour, made))) if options.layout == "separate" else made


def frame_labels(count: int, options: Options) -> list[str]:
    return [f"_f{number}" for number in numerals(count)] if options.split and count > 1 else [""]


def _by_colour(whole: Artwork) -> list[Artwork]:
    drawings = separated(whole.drawing)
    if len(drawings) > MOST_COLOURS and not whole.options.no_limits:
        raise LimitError(
            f"a file for each of {len(drawings)} colours is more than the limit of {MOST_COLOURS}; "
            "use --colors, or pass --no-limits"
        )
    labels = (f"{whole.label}_{bytes(colour).hex()}" for colour in drawings)
    return [
        replace(whole, drawing=drawing, for_rasters=drawing, label=label)
        for drawing, label in zip(drawings.values(), labels, strict=True)
    ]
