"""`depixel render`: rasterize an SVG file, or make a PDF of it."""

from collections.abc import Sequence
from pathlib import Path

from depixel.cli.arguments import Parser, chosen_options
from depixel.cli.console import DONE, FAILED, Console, read_document, standard_output
from depixel.conversion.files import identity, refuse_input, write
from depixel.errors import InputError, LimitError, OptionError
from depixel.options import Options
from depixel.options.formats import FORMATS, format_named
from depixel.options.values import UNITS
from depixel.write.raster.document import asked_size
from depixel.write.raster.draw import renderer_notes
from depixel.write.raster.files import ICON_SIDES, raster_file, svg_size
from depixel.write.raster.pdf import pdf_file
from depixel.write.raster.resvg import left_out

DESCRIPTION = """\
Rasterize an SVG, perhaps one that was edited since, as depixel rasterizes its
own, or make a PDF of it. No other file that it refers to is opened."""

EXAMPLES = """\
  depixel render hero.svg -o hero_big.png --width 1024
  depixel render hero.svg -o hero_4x.png --upscale 4
  depixel render hero.svg -o hero.pdf"""


def parser() -> Parser:
    parser = Parser("depixel render FILE -o OUTPUT [options]", DESCRIPTION, EXAMPLES)
    parser.add_argument("file", metavar="FILE", help="an SVG file; - is standard input")
    parser.flag(
        "-o",
        "--output",
        required=True,
        help="a .png, .pdf or other picture file, or - for a PNG on standard output",
    )
    parser.option("upscale", text="output pixels for each unit of the viewBox")
    parser.option("width", text="the width in pixels (default: the SVG's own)")
    parser.option("no_limits")
    parser.option("quiet")
    return parser


def main(words: Sequence[str], console: Console) -> int:
    arguments = parser().read(words)
    options = chosen_options(arguments, console)
    name, piped = arguments.file, arguments.output == "-"
    kind = "png" if piped else format_named(Path(arguments.output).suffix)
    if kind not in FORMATS or kind == "svg":
        suffixes = ", ".join(f".{other}" for other in FORMATS if other != "svg")
        raise OptionError(
            f"cannot write {arguments.output}: its name must end in one of {suffixes}"
        )
    place = standard_output(binary=True) if piped else Path(arguments.output)
    refuse_input(place, {identity(0 if name == "-" else Path(name))})
    try:
        svg = read_document(name)
        for warning in left_out(svg):
            console.warning(f"{name}: {warning}")
        data, size = (
            _pdf(svg, options, console) if kind == "pdf" else _raster(svg, kind, options, console)
        )
        write(place, data)
    except (InputError, LimitError) as error:
        console.error(f"{name}: {error}")
        return FAILED
    if not piped:
        console.note(f"wrote {place} ({size})")
    return DONE


def _raster(svg: bytes, kind: str, options: Options, console: Console) -> tuple[bytes, str]:
    size = svg_size(svg, options.upscale, options.width, options.no_limits)
    for note in renderer_notes():
        console.note(note)
    shown = (
        f"{ICON_SIDES[0]} to {ICON_SIDES[-1]} pixels" if kind == "ico" else f"{size[0]}×{size[1]}"
    )
    return raster_file([svg], size, kind, no_limits=options.no_limits, note=console.note), shown


def _pdf(svg: bytes, options: Options, console: Console) -> tuple[bytes, str]:
    size = asked_size(svg, upscale=options.upscale, width=options.width)
    shown = "×".join(f"{side * UNITS['mm'] / UNITS['px']:.1f}" for side in size)
    return pdf_file([svg], size, console.warning), f"{shown} mm"
