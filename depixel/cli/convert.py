"""`depixel [INPUT...]`: the main job."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from depixel import __version__
from depixel.cli.arguments import Parser, chosen_options, config_files, named_inputs
from depixel.cli.console import DONE, FAILED, Console, counted, standard_input, standard_output
from depixel.errors import OutputError

if TYPE_CHECKING:
    from depixel.conversion.jobs import Result
    from depixel.conversion.plan import Plan

USAGE = """depixel [INPUT...] [-o OUTPUT] [options]
       depixel check | render | gallery | edit | inkscape ...   (each has its own --help)"""

DESCRIPTION = """\
Turn pixel art into smooth vector drawings.

Without arguments, read config.txt and convert every picture in input/ to
output/NAME_output.png and output_svg/NAME_output.svg."""

EXAMPLES = """\
  depixel hero.png -o hero.svg                 one picture, one file
  depixel sprites -o big --upscale 8           a folder, with its subfolders
  depixel hero.png -o soft.png --shading smooth
  depixel walk.gif -o walk.svg -o walk.webp    an animation stays one
  depixel tiles.png -o big.png --cells 16x16 --border join --upscale 4
  depixel logo.png -o sticker.pdf --size 80mm --offset 3mm

exit status: 0 all done; 1 some file failed, and the others were done;
2 wrong usage or config, and nothing was done."""

_STDIN = 0
"""Its file descriptor."""

_NAMED = 10
"""The most files of one kind that the last line names, so that it can still be read."""


def parser() -> Parser:
    parser = Parser(USAGE, DESCRIPTION, EXAMPLES)
    parser.add_argument(
        "inputs", nargs="*", metavar="INPUT", help="pictures or folders; - is standard input"
    )
    parser.flag(
        "-o",
        "--output",
        action="append",
        default=[],
        help="a folder, a file such as hero.svg or hero.png, or - for standard output; may repeat",
    )
    parser.flag("--version", action="version", version=f"depixel {__version__}")
    parser.options()
    return parser


def main(words: Sequence[str], console: Console) -> int:
    arguments = parser().read(words)
    options = chosen_options(arguments, console, configured=True)
    names = named_inputs(arguments)

    # Only now, so that --help and wrong usage need not wait for numpy.
    from depixel.conversion.duration import is_long
    from depixel.conversion.files import identity
    from depixel.conversion.jobs import Job
    from depixel.conversion.plan import plan
    from depixel.conversion.run import run

    binary = options.format not in (None, ("svg",))
    outputs = [standard_output(binary) if name == "-" else name for name in arguments.output]
    sources = [
        Job(standard_input(), Path("stdin"), options) if name == "-" else name
        for name in dict.fromkeys(names)
    ]
    also_read: list[Path | int] = [*config_files(arguments), *([_STDIN] if "-" in names else [])]
    planned = plan(sources, outputs, options, map(identity, also_read))
    if earlier := planned.inputs.earlier:
        console.note(f"passed over {counted(len(earlier), 'result')} of an earlier run")
    results = []
    pending = (job for job in planned.jobs if job.has_work)
    with console.progress(len(planned.jobs), lambda: is_long(pending)) as reach:
        for _, result in run(planned, progress=reach):
            results.append(result)
            _report(result, console)
    if summary := _summary(results, planned):
        console.note(summary)
    return FAILED if any(result.errors for result in results) else DONE


def _report(result: "Result", console: Console) -> None:
    for note in result.notes:
        console.note(f"{result.source}: {note}")
    for warning in result.warnings:
        console.warning(f"{result.source}: {warning}")
    for error in result.errors:
        # A full disk or a missing library is no fault of the picture.
        console.error(str(error) if isinstance(error, OutputError) else f"{result.source}: {error}")


def _summary(results: Sequence["Result"], planned: "Plan") -> str:
    written = list(dict.fromkeys(path for result in results for path in result.written))
    skipped = len({path for result in results for path in result.skipped})
    failed = [result.source for result in results if result.errors]
    parts = []
    if len(written) > 2:
        # A split picture's files lie beside the one that was named.
        folders = (place if place.is_dir() else place.parent for place in planned.places)
        used = {parent for path in written for parent in path.parents}
        where = " and ".join(dict.fromkeys(f"{folder}/" for folder in folders if folder in used))
        parts.append(f"wrote {len(written)} files to {where}")
    elif written:
        parts.append(f"wrote {' and '.join(map(str, written))}")
    if skipped:
        parts.append(f"kept {counted(skipped, 'existing file')}")
    if failed and len(results) > 1:
        parts.append(f"{len(failed)} of {len(results)} pictures failed: {_listed(failed)}")
    elif failed and parts:
        parts.append(f"the rest of {failed[0]} failed")
    if foreign := planned.inputs.foreign:
        parts.append(f"depixel cannot read the format of {_listed(foreign)}")
    return "; ".join(parts)


def _listed(files: Sequence[str | Path]) -> str:
    more = f" and {len(files) - _NAMED} more" if len(files) > _NAMED else ""
    return ", ".join(map(str, files[:_NAMED])) + more
