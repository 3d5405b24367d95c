"""`depixel render`: rasterize an SVG file."""

from collections.abc import Sequence
from pathlib import Path

from depixel.cli.arguments import Parser, checked, chosen_options
from depixel.cli.console import DONE, FAILED, Console, read_document, standard_output
from depixel.conversion.files import identity, refuse_input, write
from depixel.errors import InputError, LimitError, OptionError
from depixel.options import values
from depixel.options.formats import FORMATS
from depixel.raster.files import raster_file, svg_size

DESCRIPTION = """\
Rasterize an SVG, perhaps one that was edited since, as depixel rasterizes its
own. Nothing that the file refers to is read."""

EXAMPLES = """\
  depixel render hero.svg -o hero_big.png --width 1024
  depixel render hero.svg -o hero_4x.png --upscale 4"""


def parser() -> Parser:
    parser = Parser("depixel render FILE -o OUTPUT [options]", DESCRIPTION, EXAMPLES)
    parser.add_argument("file", metavar="FILE", help="an SVG file; - is standard input")
    parser.flag(
        "-o",
        "--output",
        required=True,
        help="a .png, .gif or .webp file, or - for a PNG on standard output",
    )
    parser.option("upscale", text="output pixels for each unit of the viewBox")
    parser.flag(
        "--width",
        type=checked(values.whole(1)),
        metavar="N",
        help="the width in pixels (default: the SVG's own)",
    )
    parser.option("no_limits")
    parser.option("quiet")
    return parser


def main(words: Sequence[str], console: Console) -> int:
    arguments = parser().read(words)
    options = chosen_options(arguments, console)
    if options.upscale and arguments.width:
        raise OptionError("give --upscale or --width, not both")
    piped = arguments.output == "-"
    kind = "png" if piped else Path(arguments.output).suffix.lower()[1:]
    if kind not in FORMATS or not FORMATS[kind].is_raster:
        raise OptionError(f"cannot write {arguments.output}: name a .png, .gif or .webp file")
    place = standard_output(binary=True) if piped else Path(arguments.output)
    refuse_input(place, {identity(Path(arguments.file))})
    try:
        svg = read_document(arguments.file)
        size = svg_size(svg, options.upscale, arguments.width, options.no_limits)
        write(place, raster_file([svg], size, kind))
    except (InputError, LimitError) as error:
        console.error(f"{arguments.file}: {error}")
        return FAILED
    if not piped:
        console.note(f"wrote {place} ({size[0]}×{size[1]})")
    return DONE
