"""`depixel check`: hold SVG files to the portable contract."""

from collections.abc import Sequence

from depixel.cli.arguments import Parser, checked, chosen_options
from depixel.cli.console import (
    DONE,
    FAILED,
    Console,
    counted,
    one_line,
    read_document,
    standard_output,
)
from depixel.conversion.files import write
from depixel.errors import InputError
from depixel.options import values
from depixel.svg.check import MAX_KB, check

DESCRIPTION = """\
Check that SVG files will look the same anywhere: valid and standalone, with
xmlns, viewBox, width and height, and without text, images, scripts, outside
references, gradients, filters or metadata. Each breach is printed as
FILE:LINE: CAUSE, and makes the exit status 1."""

EXAMPLES = """\
  depixel check hero.svg
  depixel check icons/*.svg --canvas 512 --max-kb 50"""


def parser() -> Parser:
    parser = Parser("depixel check FILE... [options]", DESCRIPTION, EXAMPLES)
    parser.add_argument("files", nargs="+", metavar="FILE", help="SVG files; - is standard input")
    parser.flag(
        "--max-kb",
        type=checked(values.number(0)),
        default=MAX_KB,
        metavar="N",
        help="the largest size that passes (default: %(default)s)",
    )
    parser.option("canvas", text="require a square viewBox of 0 0 N N")
    parser.option("quiet", text="print only breaches and errors")
    return parser


def main(words: Sequence[str], console: Console) -> int:
    arguments = parser().read(words)
    options = chosen_options(arguments, console)
    passed = 0
    for name in arguments.files:
        try:
            breaches = check(read_document(name), max_kb=arguments.max_kb, canvas=options.canvas)
        except InputError as error:
            console.error(f"{name}: {error}")
            continue
        lines = (one_line(f"{name}:{breach.line}: {breach.message}") + "\n" for breach in breaches)
        write(standard_output(binary=False), "".join(lines).encode())
        passed += not breaches
    console.note(f"{passed} of {counted(len(arguments.files), 'file')} passed")
    return DONE if passed == len(arguments.files) else FAILED
