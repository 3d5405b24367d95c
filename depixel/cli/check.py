"""`depixel check`: hold SVG files to the portable contract."""

import os
from collections.abc import Sequence

from depixel.cli.arguments import Parser, checked, chosen_options, expanded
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
from depixel.errors import InputError, cause
from depixel.options import values
from depixel.write.check import MAX_KB, check

DESCRIPTION = """\
Check that SVG files will look the same anywhere: valid and standalone, with
xmlns, viewBox, width and height, and without text, images, scripts, outside
references, filters or metadata. Path data must follow its grammar. Each breach
is printed as FILE:LINE: CAUSE, and makes the exit status 1."""

EXAMPLES = """\
  depixel check hero.svg
  depixel check output_svg
  depixel check icons/*.svg --flat --canvas 512 --max-kb 50"""


def parser() -> Parser:
    parser = Parser("depixel check FILE|FOLDER... [options]", DESCRIPTION, EXAMPLES)
    parser.add_argument(
        "files", nargs="+", metavar="FILE", help="SVG files or folders; - is standard input"
    )
    parser.flag(
        "--max-kb",
        type=checked(values.number(0)),
        default=MAX_KB,
        metavar="N",
        help="the largest size that passes (default: %(default)s)",
    )
    parser.flag("--flat", action="store_true", help="refuse gradients too")
    parser.option("canvas", text="require a square viewBox of 0 0 N N")
    parser.option("quiet", text="print only breaches and errors")
    return parser


def main(words: Sequence[str], console: Console) -> int:
    arguments = parser().read(words)
    options = chosen_options(arguments, console)
    contract = {"max_kb": arguments.max_kb, "canvas": options.canvas, "flat": arguments.flat}
    passed = 0
    found = [item for name in expanded(arguments.files) for item in _files(name)]
    for name, fault in found:
        try:
            if fault:
                raise InputError(fault)
            breaches = check(read_document(name), **contract)
        except InputError as error:
            console.error(f"{name}: {error}")
            continue
        lines = (one_line(f"{name}:{breach.line}: {breach.message}") + "\n" for breach in breaches)
        write(standard_output(binary=False), "".join(lines).encode())
        passed += not breaches
    console.note(f"{passed} of {counted(len(found), 'file')} passed")
    return DONE if passed == len(found) else FAILED


def _files(name: str) -> list[tuple[str, str]]:
    """A file, or the SVGs under a folder; each with the reason, if any, why it cannot be read."""
    if name == "-" or not os.path.isdir(name):
        return [(name, "")]
    found: list[tuple[str, str]] = []

    def unreadable(error: OSError) -> None:
        found.append((error.filename, f"the folder cannot be read: {cause(error)}"))

    for folder, subfolders, files in os.walk(name, onerror=unreadable):
        subfolders[:] = sorted(sub for sub in subfolders if not sub.startswith("."))
        svgs = (f for f in sorted(files) if f.lower().endswith((".svg", ".svgz")) and f[0] != ".")
        found += ((os.path.join(folder, file), "") for file in svgs)
    return found or [(name, "there are no SVG files in this folder")]
