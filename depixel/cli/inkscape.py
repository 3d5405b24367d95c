"""`depixel inkscape`: install the Inkscape extension, remove it, or do its work."""

import os
from collections.abc import Sequence
from pathlib import Path

from depixel.apps.inkscape import dialog, install
from depixel.cli.arguments import Parser
from depixel.cli.console import DONE, FAILED, Console, read_document, standard_output
from depixel.conversion.files import write
from depixel.errors import OptionError

DESCRIPTION = f"""\
Install an extension for the current user's Inkscape. It replaces the selected
pixel art with its drawing: Extensions > {dialog.MENU} > {dialog.NAME}."""

EXAMPLES = """\
  depixel inkscape
  depixel inkscape --remove"""


def parser() -> Parser:
    parser = Parser("depixel inkscape [--remove] [--folder FOLDER]", DESCRIPTION, EXAMPLES)
    parser.flag("--remove", action="store_true", help="remove the extension")
    parser.flag(
        "--folder",
        help="the folder that Inkscape's Preferences > System names as User extensions "
        "(default: Inkscape is asked)",
    )
    parser.option("quiet")
    return parser


def main(words: Sequence[str], console: Console) -> int:
    if words and words[0] == "--apply":
        return _apply(words[1:], console)
    arguments = parser().read(words)
    console.quiet = getattr(arguments, "quiet", False)
    if arguments.folder == "":
        raise OptionError("the name of --folder is empty")
    folder = Path(arguments.folder or install.extensions_folder())
    if not arguments.remove:
        install.install(folder)
        console.note(
            f"installed the extension in {folder}; restart Inkscape, select an image and choose "
            f"Extensions > {dialog.MENU} > {dialog.NAME}"
        )
    elif install.remove(folder):
        console.note(f"removed the extension from {folder}")
    else:
        console.note(f"the extension is not in {folder}, so nothing was removed")
    return DONE


def _apply(words: Sequence[str], console: Console) -> int:
    """Inkscape's call: `--NAME=VALUE` for each field and each selected id, then a document."""
    from depixel.apps.inkscape.effect import apply

    if not words:
        raise OptionError("--apply is for Inkscape, which names a document after it")
    *flags, document = words
    pairs = [flag.removeprefix("--").partition("=")[::2] for flag in flags]
    selected = [value for name, value in pairs if name == "id"]
    # The document is a temporary copy. Its links lead from there, or still from the user's own.
    folders = [Path(name).parent for name in (document, os.environ.get("DOCUMENT_PATH")) if name]
    options = dialog.options_from(dict(pairs))
    changed, failures = apply(read_document(document), selected, options, folders)
    write(standard_output(binary=False), changed)
    for failure in failures:
        console.error(failure)
    return FAILED if failures else DONE
