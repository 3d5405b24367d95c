"""The standard streams. Messages and progress go to stderr, so that stdout can carry a result."""

import re
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, NoReturn

from depixel.errors import OptionError, unreadable

if TYPE_CHECKING:
    from tqdm import tqdm

DONE, FAILED, USAGE = 0, 1, 2
"""The exit statuses."""

PATIENCE = 1.0
"""The seconds after which a run that seemed short gets a progress bar after all."""


def one_line(text: str) -> str:
    """A file's name may hold line breaks, a terminal's control codes, or bytes that are no text."""
    return re.sub("[\0-\x1f\x7f-\x9f\ud800-\udfff]", lambda match: ascii(match[0])[1:-1], text)


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def standard_input() -> bytes:
    if sys.stdin is None or sys.stdin.isatty():
        raise OptionError("- stands for standard input, but nothing is piped in")
    return sys.stdin.buffer.read()


def read_document(name: str) -> bytes:
    try:
        return standard_input() if name == "-" else Path(name).read_bytes()
    except OSError as error:
        raise unreadable(error) from error


def standard_output(binary: bool) -> BinaryIO:
    if sys.stdout is None or (binary and sys.stdout.isatty()):
        raise OptionError("- stands for standard output; redirect it to a file or a pipe")
    return sys.stdout.buffer


class Console:
    def __init__(self) -> None:
        self.quiet = False
        self._said: set[str] = set()
        self._bar: tqdm[NoReturn] | None = None

    def note(self, text: str) -> None:
        if not self.quiet:
            self._print(text)

    def warning(self, text: str) -> None:
        self.note(f"warning: {text}")

    def error(self, text: str) -> None:
        """A full disk fails every file in the same words, and once is enough."""
        if text not in self._said:
            self._said.add(text)
            self._print(f"error: {text}")

    @contextmanager
    def progress(self, total: int, long: Callable[[], bool]) -> Iterator[Callable[[float], None]]:
        """Gives a function to call with the number of pictures done, which may be fractional."""
        if self.quiet or not (sys.stderr and sys.stderr.isatty()):
            yield lambda done: None
            return
        due = time.monotonic() + (0 if long() else PATIENCE)

        def reach(done: float) -> None:
            if self._bar is None and time.monotonic() >= due:
                self._bar = _bar(total, done)
            if self._bar is not None:
                self._bar.update(min(done, total) - self._bar.n)

        try:
            reach(0)
            yield reach
        finally:
            if self._bar is not None:
                self._bar.close()
                self._bar = None

    def _print(self, text: str) -> None:
        if self._bar is not None:
            self._bar.write(one_line(text), file=sys.stderr)
        elif sys.stderr:
            print(one_line(text), file=sys.stderr)


def _bar(total: int, done: float) -> "tqdm[NoReturn]":
    from tqdm import tqdm

    # Its watchdog is a thread, and a process with threads cannot safely fork workers.
    tqdm.monitor_interval = 0
    layout = "{percentage:3.0f}%|{bar}| of {desc} [{elapsed}<{remaining}]"
    # tqdm draws nothing on a terminal that reports a size of zero, as a container's may.
    columns, rows = shutil.get_terminal_size()
    return tqdm(
        ncols=columns - 1,
        nrows=rows,
        desc=counted(total, "picture"),
        total=total,
        initial=done,
        bar_format=layout,
        miniters=0,
        leave=False,
    )
