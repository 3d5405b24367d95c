"""Every option, declared once for the command line, config.txt and Python."""

# ruff: noqa: RUF009 (the calls that stand as defaults return dataclass fields)

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Literal, NamedTuple, Self, TypeVar, get_args

from depixel.errors import OptionError
from depixel.options import values
from depixel.options.formats import FORMATS

CurveMethod = Literal["fit", "paper", "plain", "pixels"]
Border = Literal["clear", "extend", "wrap"]
Layout = Literal["stacked", "cutout"]
Shading = Literal["flat", "smooth"]

READING = "reading"
SHEETS = "sheets and animations"
TRACING = "tracing"
DRAWING = "drawing"
RUNNING = "files and running"

MOST_COLOURS = 256
"""The largest palette, as in an indexed file."""

_WIDEST_PADDING = 16384
"""The side of the largest raster result: with a wider margin, not one could be made."""

T = TypeVar("T")


class Declaration(NamedTuple):
    """How an option is checked and explained."""

    group: str
    check: values.Check
    placeholder: str
    """What stands for the value in the help; empty for a switch."""
    help: str


def _option(default: T, group: str, check: values.Check, placeholder: str, text: str) -> T:
    check = values.or_none(check) if default is None else check
    declaration = Declaration(group, check, placeholder, text)
    return field(default=default, metadata={"declaration": declaration})


def _choice(default: T, group: str, words: tuple[str, ...], text: str) -> T:
    return _option(default, group, values.choice(*words), "|".join(words), text)


def _switch(group: str, text: str) -> bool:
    return _option(False, group, values.switch, "", text)


@dataclass(frozen=True, kw_only=True)
class Options:
    """Checked options. A value may be given as text, and is stored parsed; None is the default."""

    key: Literal["corner"] | tuple[int, int, int] | None = _option(
        None,
        READING,
        values.word_or("corner", values.rgb),
        "COLOR|corner",
        "make this colour transparent, or the colour in the picture's corner",
    )
    grid: Literal["auto"] | float = _option(
        "auto",
        READING,
        values.word_or("auto", values.number(1)),
        "auto|N",
        "the size of the art's own pixels in an enlarged copy; 1 takes the file as it is",
    )
    colors: int | None = _option(
        None, READING, values.whole(1, MOST_COLOURS), "N", "reduce a noisy palette to N colours"
    )
    border: Literal["auto"] | Border = _choice(
        "auto",
        READING,
        ("auto", *get_args(Border)),
        "what lies beyond the edge: transparency (a sprite), more of the same (a scene) "
        "or the opposite edge (a tile)",
    )
    padding: int = _option(
        0,
        READING,
        values.whole(0, _WIDEST_PADDING),
        "N",
        "add a transparent margin of N art pixels",
    )

    cells: tuple[int, int] | None = _option(
        None, SHEETS, values.extent, "WxH", "trace each cell of a sprite sheet alone"
    )
    spacing: int = _option(0, SHEETS, values.whole(0), "N", "art pixels between a sheet's cells")
    margin: int = _option(0, SHEETS, values.whole(0), "N", "art pixels round a sheet's cells")
    split: bool = _switch(SHEETS, "write a file for each cell and each frame")

    curves: CurveMethod = _choice(
        "fit",
        TRACING,
        get_args(CurveMethod),
        "fitted curves, the paper's optimized splines, its splines as they are, or exact squares",
    )
    smoothness: float = _option(
        0.5,
        TRACING,
        values.number(0, 1),
        "0..1",
        "how far fitted curves may leave the pixels' outline",
    )
    similarity: float = _option(
        1.0,
        TRACING,
        values.number(0),
        "FACTOR",
        "scales the thresholds within which two colours count as similar",
    )
    seed: int = _option(
        0, TRACING, values.whole(0), "N", "seeds the random search of the paper's optimizer"
    )

    upscale: int | None = _option(
        None,
        DRAWING,
        values.whole(1),
        "N",
        "output pixels for each pixel of the file (default: 16, or for an enlarged copy "
        "about 16 for each art pixel)",
    )
    shading: Shading = _choice(
        "flat", DRAWING, get_args(Shading), "flat colours, or a layer of soft shading over them"
    )
    layout: Layout = _choice(
        "stacked",
        DRAWING,
        get_args(Layout),
        "shapes that overlap and show no seams, or shapes that meet exactly",
    )
    silhouette: bool = _switch(DRAWING, "draw all that is not transparent as one shape")
    canvas: int | None = _option(
        None, DRAWING, values.whole(1), "N", "centre the drawing in a square of N by N"
    )
    size: tuple[float, str] | None = _option(
        None, DRAWING, values.length, "LENGTH", "the SVG's width in a real unit, such as 80mm"
    )
    background: tuple[int, int, int, int] | None = _option(
        None, DRAWING, values.rgba, "COLOR", "put this colour behind the drawing"
    )

    format: tuple[str, ...] | None = _option(
        None,
        RUNNING,
        values.formats,
        "|".join(FORMATS),
        "what to write where no file name says so (default: svg,png)",
    )
    debug: Path | None = _option(
        None, RUNNING, values.folder, "FOLDER", "also write a picture of each stage to this folder"
    )
    jobs: int | None = _option(
        None,
        RUNNING,
        values.whole(1),
        "N",
        "convert N files at a time (default: one for each core, when there is enough work)",
    )
    skip_existing: bool = _switch(RUNNING, "leave results that exist already, to resume a run")
    no_limits: bool = _switch(RUNNING, "lift the limits on the size of pictures")
    quiet: bool = _switch(RUNNING, "print only errors")

    def __post_init__(self) -> None:
        for option in fields(self):
            value = getattr(self, option.name)
            if value is not option.default:
                parsed = option.default if value is None else parse(option.name, value)
                object.__setattr__(self, option.name, parsed)

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Self:
        """Options from names and values, with a hint for a name that is not known."""
        for name in given:
            if name not in DECLARATIONS:
                raise OptionError(f"there is no option {name!r}{did_you_mean(name)}")
        return cls(**given)


DECLARATIONS: dict[str, Declaration] = {
    option.name: option.metadata["declaration"] for option in fields(Options)
}


def parse(name: str, value: object) -> Any:
    """The parsed form of one option's value."""
    try:
        return DECLARATIONS[name].check(value)
    except ValueError as error:
        raise OptionError(f"{name} must be {error}, not {value!r}") from None


def did_you_mean(name: str, known: tuple[str, ...] = tuple(DECLARATIONS)) -> str:
    """The end of a message about an unknown name: the nearest known one, if any is near."""
    from difflib import get_close_matches

    return "".join(f"; did you mean {near}?" for near in get_close_matches(name, known, 1, 0.5))
