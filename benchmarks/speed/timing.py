"""Runs contenders in turn, each in a process of its own, and reads their time and memory."""

import multiprocessing
import re
import resource
import statistics
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

Task = Callable[[], object]
"""Has to survive pickling: a `functools.partial` of a module's function."""


class Cost(NamedTuple):
    seconds: float
    """Of the median task, each task counting with its best round."""
    megabytes: float
    """The process's peak resident memory, with the interpreter and the libraries."""


def race(contenders: Sequence[Sequence[Task]], rounds: int) -> list[Cost]:
    """Taking turns task by task spreads a machine's slow spells over all contenders."""
    with ExitStack() as stack:
        processes = [stack.enter_context(fresh_process()) for _ in contenders]
        best: list[list[float]] = [[] for _ in contenders]
        for tasks in zip(*contenders, strict=True):
            laps = [
                [p.submit(_seconds, t).result() for p, t in zip(processes, tasks, strict=True)]
                for _ in range(rounds)
            ]
            for times, own in zip(best, zip(*laps, strict=True), strict=True):
                times.append(min(own))
        return [
            Cost(statistics.median(times), process.submit(_peak_megabytes).result())
            for times, process in zip(best, processes, strict=True)
        ]


def fresh_process() -> ProcessPoolExecutor:
    # A forked process would start with this one's memory and imports.
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))


def _seconds(task: Task) -> float:
    start = _processor_time()
    task()
    return _processor_time() - start


def _processor_time() -> float:
    """Unlike the wall clock, this leaves out the turns that other programs get on the core."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def _peak_megabytes() -> float:
    if sys.platform == "linux":
        # Here ru_maxrss starts at the parent's peak, even across exec.
        (kibibytes,) = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
        return int(kibibytes) * 1024 / 1e6
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6  # bytes, on macOS
