"""The `depixel` command."""

import os
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib import import_module

from depixel.cli.console import FAILED, USAGE, Console
from depixel.errors import DepixelError, OptionError

COMMANDS = ("check", "render", "gallery", "edit", "inkscape")


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status."""
    words = list(sys.argv[1:] if arguments is None else arguments)
    command = words.pop(0) if words and words[0] in COMMANDS else "convert"
    # numpy's linear algebra starts a thread for each core as it loads, and we have no use for them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    console = Console()
    try:
        with _terminable():
            status: int = import_module(f"depixel.cli.{command}").main(words, console)
        return status
    except DepixelError as error:
        console.error(str(error))
        return USAGE if isinstance(error, OptionError) else FAILED
    except MemoryError:
        console.error("out of memory")
        return FAILED
    except KeyboardInterrupt as interrupt:
        advice = "; the files written so far are whole, and --skip-existing resumes"
        console.error("interrupted" + (advice if command == "convert" else ""))
        return 128 + int(interrupt.args[0] if interrupt.args else signal.SIGINT)
    except BrokenPipeError:
        return FAILED
    finally:
        _settle_stdout()


@contextmanager
def _terminable() -> Iterator[None]:
    """Let `kill` end a run as tidily as Ctrl-C does."""

    def interrupt(number: int, _: object) -> None:
        raise KeyboardInterrupt(number)

    previous = signal.signal(signal.SIGTERM, interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous)


def _settle_stdout() -> None:
    """Keep Python from complaining, as it exits, of a pipe or a disk that took no more."""
    try:
        if sys.stdout:
            sys.stdout.flush()
    except OSError:
        with suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
