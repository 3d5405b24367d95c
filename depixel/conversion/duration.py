"""Guess whether a run is long enough to repay worker processes and a progress bar."""

import os
from collections.abc import Iterable

from depixel.conversion.jobs import Job
from depixel.options.formats import FORMATS
from depixel.read.decode import glance

LONG = 1.0
"""Seconds. Workers take up to a third of this to start, where they must import numpy afresh."""

# Rough costs in seconds on one core, as (for each picture, for each of its pixels).
_TRACING = (0.01, 5e-6)
_RASTERIZING = (0.03, 5e-5)


def is_long(jobs: Iterable[Job]) -> bool:
    seconds = 0.0
    for job in jobs:
        pixels = glance(job.source)[1]
        rasters = [_RASTERIZING for output in job.outputs if FORMATS[output.format].is_raster]
        for each, rate in [_TRACING, *rasters]:
            seconds += each + rate * pixels
        if seconds >= LONG:
            return True
    return False


def cores() -> int:
    """The cores that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
