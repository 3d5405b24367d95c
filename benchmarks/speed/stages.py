"""Time per stage, from samples of the call stack, so that no list of stages is kept here."""

import signal
import time
import traceback
from collections import defaultdict
from collections.abc import Sequence
from types import FrameType

from benchmarks.speed.timing import Task

OTHER = "other"

_INTERVAL = 0.0005


def seconds_by_stage(tasks: Sequence[Task], rounds: int) -> dict[str, float]:
    """The mean time that a task spends in each stage, with all that the stage calls."""
    tasks[0]()  # Imports are no stage.
    spent: dict[str, float] = defaultdict(float)
    last = time.process_time()

    def sample(_: int, frame: FrameType | None) -> None:
        # A signal waits for numpy to return, so a sample stands for all the time since the last.
        nonlocal last
        spent[_stage(frame)] += time.process_time() - last
        last = time.process_time()

    signal.signal(signal.SIGALRM, sample)
    signal.setitimer(signal.ITIMER_REAL, _INTERVAL, _INTERVAL)
    try:
        for task in list(tasks) * rounds:
            task()
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
    return {stage: seconds / (len(tasks) * rounds) for stage, seconds in spent.items()}


def _stage(frame: FrameType | None) -> str:
    """The outermost depixel.PACKAGE.MODULE on the stack. What lies above it only drives."""
    stage = OTHER
    for caller, _ in traceback.walk_stack(frame):
        parts = caller.f_globals.get("__name__", "").split(".")
        if parts[0] == "depixel" and len(parts) > 2 and parts[1] != "conversion":
            stage = ".".join(parts[1:3])
    return stage
