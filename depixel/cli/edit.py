"""`depixel edit`: a page that goes from a picture to a finished file."""

import os
import sys
import webbrowser
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from threading import Thread

from depixel.cli.arguments import Parser, checked, chosen_options
from depixel.cli.console import DONE, Console
from depixel.errors import OptionError
from depixel.options.values import whole

DESCRIPTION = """\
Open a page in the browser where you drop a picture, choose its look, and
download it as SVG, PNG or PDF. A click there corrects a wrong guess. If you
name the picture here, Save writes the corrections beside it, and every later
conversion reads them. Ctrl-C ends the editor."""

EXAMPLES = """\
  depixel edit
  depixel edit sheet.png --cells 16x16 --shading smooth"""


def parser() -> Parser:
    parser = Parser("depixel edit [INPUT] [options]", DESCRIPTION, EXAMPLES)
    parser.add_argument("input", nargs="?", metavar="INPUT", help="a picture to start with")
    parser.set_defaults(inputs=[None])  # so that config.txt is read only if it is named
    parser.flag("--no-browser", action="store_true", help="only print the page's address")
    parser.flag(
        "--port",
        type=checked(whole(0, 65535)),
        default=0,
        metavar="N",
        help="the port on 127.0.0.1 (default: any free one)",
    )
    parser.options(
        without=("split", "format", "symbols", "debug", "jobs", "skip_existing", "quiet", "name")
    )
    return parser


def main(words: Sequence[str], console: Console) -> int:
    arguments = parser().read(words)
    options = chosen_options(arguments, console, configured=True)
    console.quiet = False  # whatever a config file says, the address must show
    path = None if arguments.input is None else Path(arguments.input)
    if path and (str(path) == "-" or (os.path.exists(path) and not os.path.isfile(path))):
        raise OptionError("name one picture's file, such as hero.png")
    if options.hints == "none":
        raise OptionError("--hints none leaves nowhere to save; name a new file to start afresh")
    if options.hints != "auto" and not path:
        raise OptionError("--hints needs its picture; name that too, or drop both on the page")

    # Only now, so that --help and wrong usage need not wait for numpy.
    from depixel.apps.pages.editor import Editor
    from depixel.apps.pages.server import Server

    editor = Editor(path, options, flagged=vars(arguments))
    with Server(editor, arguments.port) as server, suppress(KeyboardInterrupt):
        console.note(f"the page is at {server.address}")
        saving = f"Save writes {editor.hints_path}; " if path else ""
        console.note(f"{saving}Ctrl-C ends the editor")
        if not arguments.no_browser and _has_desktop():
            # Some browsers do not return until they are closed.
            Thread(target=webbrowser.open, args=[server.address], daemon=True).start()
        server.serve_forever()
    with editor.saving:
        if editor.is_unsaved:
            console.warning("some changes were not saved; the page can still download them")
    return DONE


def _has_desktop() -> bool:
    """Without one, Python would start a text browser in this terminal."""
    signs = "DISPLAY", "WAYLAND_DISPLAY", "BROWSER"
    return sys.platform in ("darwin", "win32") or any(map(os.environ.get, signs))
