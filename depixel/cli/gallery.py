"""`depixel gallery`: a page for judging results by eye."""

from collections.abc import Sequence
from pathlib import Path

from depixel.apps.pages.gallery import gallery
from depixel.cli.arguments import Parser, chosen_options, config_files, named_inputs
from depixel.cli.console import DONE, FAILED, Console, counted, standard_output
from depixel.conversion.duration import is_long
from depixel.conversion.files import identity, refuse_input, write
from depixel.conversion.inputs import find
from depixel.errors import OptionError

DESCRIPTION = """\
Write one page, which works offline, that lays each picture beside its result.
Without an input, read config.txt and show the pictures in input/."""

EXAMPLES = """\
  depixel gallery sprites -o gallery.html
  depixel gallery hero.png -o hero.html --key corner"""


def parser() -> Parser:
    parser = Parser("depixel gallery [INPUT...] [-o OUTPUT] [options]", DESCRIPTION, EXAMPLES)
    parser.add_argument("inputs", nargs="*", metavar="INPUT", help="pictures or folders")
    parser.flag(
        "-o",
        "--output",
        default="gallery.html",
        help="an .html file, or - for standard output (default: %(default)s)",
    )
    parser.options(without=("split", "format", "symbols", "debug", "skip_existing", "name"))
    return parser


def main(words: Sequence[str], console: Console) -> int:
    arguments = parser().read(words)
    options = chosen_options(arguments, console, configured=True)
    piped = arguments.output == "-"
    if not piped and Path(arguments.output).suffix.lower() not in (".html", ".htm"):
        raise OptionError(f"cannot write {arguments.output}: name an .html file")
    place = standard_output(binary=False) if piped else Path(arguments.output)
    jobs, read, *_ = find(named_inputs(arguments), options)
    refuse_input(place, {*read, *map(identity, config_files(arguments))})
    with console.progress(len(jobs), lambda: is_long(jobs)) as reach:
        html, failures = gallery(jobs, options, reach)
    shown = len(jobs) - len(failures)
    for failure in failures:
        console.error(failure)
    if shown <= 0:
        # An empty page should not take the place of an earlier one.
        return FAILED
    write(place, html.encode())
    if not piped:
        failed = f"; {len(failures)} failed" if failures else ""
        console.note(f"wrote {place} with {counted(shown, 'picture')}{failed}")
    return FAILED if failures else DONE
