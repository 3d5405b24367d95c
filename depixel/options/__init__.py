"""Every option, declared once for the command line, config.txt and Python."""

# ruff: noqa: RUF009 (the calls that stand as defaults return dataclass fields)

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Literal, NamedTuple, Self, TypeVar, get_args

from depixel.errors import OptionError
from depixel.options import values
from depixel.options.formats import FORMATS, SAME

CurveMethod = Literal["fit", "paper", "plain", "pixels"]
Border = Literal["clear", "extend", "wrap", "join"]
Layout = Literal["stacked", "cutout", "lines", "separate"]
Shading = Literal["flat", "smooth", "paper"]
Undoing = Literal["auto", "undo", "keep"]
Edges = Literal["auto", "smooth", "hard"]
Key = Literal["corner"] | tuple[int, int, int]

READING = "reading"
SHEETS = "sheets and animations"
TONES = "in-between colours"
TRACING = "tracing"
DRAWING = "drawing"
SIZE = "size"
RUNNING = "files and running"

_WIDEST_PADDING = 16384
"""The side of the largest raster result: with a wider margin, not one could be made."""

RIVALS = (("upscale", "width", "dpi"), ("cells", "atlas"))
"""Options that say the same thing in different ways."""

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

    key: tuple[Key, ...] | None = _option(
        None,
        READING,
        values.keys,
        "COLOR|corner",
        "make this colour transparent, or the colour in the picture's corner; may repeat",
    )
    remove_background: bool = _switch(
        READING, "clear the backdrop where it is connected to the picture's edge"
    )
    grid: Literal["auto"] | float | tuple[float, float] = _option(
        "auto",
        READING,
        values.word_or("auto", values.pitch),
        "auto|N|WxH",
        "the size of the art's own pixels in an enlarged copy; 1 takes the file as it is",
    )
    colors: int | Path | tuple[tuple[int, int, int], ...] | None = _option(
        None,
        READING,
        values.colours,
        "N|FILE",
        "reduce a noisy palette to N colours, or take those of a .gpl or .hex file or a picture",
    )
    border: Literal["auto"] | Border = _choice(
        "auto",
        READING,
        ("auto", *get_args(Border)),
        "what lies beyond the edge: transparency (a sprite), more of the same (a scene), "
        "the opposite edge (a texture) or any tile that fits (a tileset)",
    )
    padding: int = _option(
        0,
        READING,
        values.whole(0, _WIDEST_PADDING),
        "N",
        "add a transparent margin of N art pixels",
    )

    cells: Literal["auto"] | tuple[int, int] | None = _option(
        None,
        SHEETS,
        values.word_or("auto", values.extent),
        "WxH|auto",
        "trace each cell of a sprite sheet alone; auto finds sprites by the space between them",
    )
    spacing: int = _option(0, SHEETS, values.whole(0), "N", "art pixels between a sheet's cells")
    margin: int = _option(0, SHEETS, values.whole(0), "N", "art pixels round a sheet's cells")
    atlas: Path | None = _option(
        None, SHEETS, values.file, "FILE", "trace each frame that this JSON lists alone"
    )
    split: bool = _switch(SHEETS, "write a file for each cell and each frame")

    antialias: Undoing = _choice(
        "auto",
        TONES,
        get_args(Undoing),
        "auto turns a renderer's anti-aliasing into crisp edges; undo does so with an artist's "
        "too, as smooth shading always does; keep traces a renderer's as it is",
    )
    dither: Undoing = _choice(
        "auto",
        TONES,
        get_args(Undoing),
        "auto turns dithering into the colour between, except with --edges hard; undo always "
        "does; keep traces the pattern",
    )
    similarity: float = _option(
        1.0,
        TONES,
        values.number(0),
        "FACTOR",
        "above 1, more colours count as shades of one material; below 1, fewer",
    )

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
    hints: Literal["auto", "none"] | Path | Mapping[str, Any] = _option(
        "auto",
        TRACING,
        values.hints,
        "FILE|none",
        "corrections to the tracer's guesses; auto reads hero.png.hints.json beside hero.png",
    )
    seed: int = _option(
        0, TRACING, values.whole(0), "N", "seeds the random search of the paper's optimizer"
    )

    upscale: int | None = _option(
        None,
        SIZE,
        values.whole(1),
        "N",
        "output pixels for each pixel of the file (default: 16, or for an enlarged copy "
        "about 16 for each art pixel)",
    )
    width: int | None = _option(None, SIZE, values.whole(1), "N", "a raster's width in pixels")
    size: tuple[float, str] | values.Box | None = _option(
        None,
        SIZE,
        values.size,
        "LENGTH|BOX",
        "the drawing's real width, such as 80mm, or a box to fit into: 80x60mm, A4, letter",
    )
    dpi: float | None = _option(
        None, SIZE, values.number(1), "N", "a raster's pixels to the inch, at that --size"
    )
    canvas: int | None = _option(
        None, SIZE, values.whole(1), "N", "centre the drawing in a square of N by N"
    )
    trim: bool = _switch(SIZE, "cut the page to the figure, the same for all frames")

    shading: Shading = _choice(
        "flat",
        DRAWING,
        get_args(Shading),
        "flat colours; gradients, for shaded and dithered art; or the paper's blur",
    )
    layout: Layout = _choice(
        "stacked",
        DRAWING,
        get_args(Layout),
        "stacked shapes overlap and show no seams; cutout shapes meet exactly; lines draws each "
        "boundary once; separate writes each colour's cutout shapes to a file of their own",
    )
    outline: tuple[float, str] | None = _option(
        None,
        DRAWING,
        values.distance(or_zero=True),
        "WIDTH",
        "draw thin dark lines as strokes this wide, in art pixels or with --size in a real "
        "unit; 0 leaves them out",
    )
    silhouette: bool = _switch(DRAWING, "draw all that is not transparent as one shape")
    offset: tuple[float, str] | None = _option(
        None,
        DRAWING,
        values.distance(),
        "LENGTH",
        "add a white border this wide, or with --silhouette draw the line round it; "
        "in art pixels, or with --size in a real unit",
    )
    background: tuple[int, int, int, int] | None = _option(
        None, DRAWING, values.rgba, "COLOR", "put this colour behind the drawing"
    )
    edges: Edges = _choice(
        "auto",
        DRAWING,
        get_args(Edges),
        "whether a raster blends colours at edges; auto does, unless a game's file has a palette "
        "or a colour key to keep",
    )
    plain: bool = _switch(DRAWING, "write an SVG with nothing for editors in it, as JSX needs")

    format: tuple[str, ...] | None = _option(
        None,
        RUNNING,
        values.formats,
        "FORMAT",
        f"what to write where no file name says so: {', '.join(FORMATS)}, or {SAME} as each "
        "source (default: svg,png)",
    )
    name: str = _option(
        "{name}_output",
        RUNNING,
        values.or_none(values.pattern),
        "PATTERN",
        "what the results in a folder are called, such as {name} or {name}@4x",
    )
    symbols: bool = _switch(RUNNING, "write all pictures into one SVG, each as a <symbol>")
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
                parsed = None if value is None else parse(option.name, value)
                object.__setattr__(self, option.name, option.default if parsed is None else parsed)
        if mismatch := next(self._mismatches(), None):
            raise OptionError(mismatch)

    def _mismatches(self) -> Iterator[str]:
        """Why these options make no sense together."""
        for rivals in RIVALS:
            if len(given := [f"--{name}" for name in rivals if getattr(self, name)]) > 1:
                yield f"give {given[0]} or {given[1]}, not both"
        if self.dpi and not self.size:
            yield "--dpi needs --size, such as --size 200mm"
        for flag, length in ("--offset", self.offset), ("--outline", self.outline):
            if length and length[1] and not self.size:
                yield (
                    f"an {flag} in {length[1]} needs --size, such as --size 80mm; "
                    "a bare number is in art pixels"
                )
        if self.atlas and not self.split and (self.canvas or self.offset or self.trim):
            yield "--canvas, --offset and --trim would move an atlas's frames; add --split"
        if self.cells == "auto" and (self.spacing or self.margin):
            yield "--spacing and --margin describe a grid, and --cells auto has none"
        if self.layout == "separate" and self.silhouette:
            yield "--silhouette is one shape, so --layout separate has no colours to part"
        if self.layout == "separate" and self.shading != "flat":
            yield f"--layout separate needs flat colours, not --shading {self.shading}"

    @property
    def is_in_parts(self) -> bool:
        """Whether a picture gives several files in one format."""
        return self.split or self.layout == "separate"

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
        return DECLARATIONS[name].check(values.plain(value))
    except ValueError as error:
        raise OptionError(f"{name} must be {error}, not {value!r}") from None


def did_you_mean(name: str, known: tuple[str, ...] = tuple(DECLARATIONS)) -> str:
    """The end of a message about an unknown name: the nearest known one, if any is near."""
    from difflib import get_close_matches

    return "".join(f"; did you mean {near}?" for near in get_close_matches(name, known, 1, 0.72))
