"""Decide, before any work, which files are read and where each result goes."""

import os
import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import BinaryIO

from depixel.conversion.files import Identity, identity, refuse_input
from depixel.conversion.inputs import Inputs, find
from depixel.conversion.jobs import Job
from depixel.conversion.names import with_outputs
from depixel.conversion.targets import Destination, targets_of
from depixel.errors import OptionError
from depixel.options import Options
from depixel.read import Source
from depixel.read.atlas import describes


@dataclass(frozen=True, eq=False)
class Plan:
    jobs: list[Job]
    inputs: Inputs
    streams: list[BinaryIO]
    places: list[Path]
    """The folders and files that results go to."""


def plan(
    sources: Iterable[Source | Job],
    destinations: Sequence[Destination],
    options: Options,
    also_read: Iterable[Identity] = (),
) -> Plan:
    """Raises OptionError for a request that cannot be met."""
    named = list(sources)
    targets = targets_of(destinations, options)
    inputs = find(named, options)
    inputs.files.update(also_read)
    if not all(target.pattern for target in targets):
        # An earlier result that *.png picked up may be made anew in its folder, but not by name.
        inputs.files.update(identity(Path(n)) for n in named if isinstance(n, str | os.PathLike))
    listing, jobs = cache(_listing), []
    for job in with_outputs(inputs.jobs, targets):
        existing = frozenset(_existing(job, listing))
        _refuse_losses(job, existing, inputs.files)
        jobs.append(replace(job, existing=existing) if options.skip_existing else job)
    streams = [d for d in dict.fromkeys(destinations) if not isinstance(d, str | os.PathLike)]
    return Plan(jobs, inputs, streams, [target.path for target in targets if target.path])


def _refuse_losses(job: Job, existing: frozenset[Path], inputs: set[Identity]) -> None:
    for path in existing:
        refuse_input(path, inputs)
    for raster, atlas in ((output.path, output.atlas) for output in job.outputs):
        # Nobody named this file, so it is replaced only along with the picture that it describes.
        if raster and atlas and atlas in existing and not describes(atlas, raster.name):
            raise OptionError(
                f"the scaled atlas would overwrite {atlas}, which is not the atlas of "
                f"{raster.name}; choose another -o"
            )


def _existing(job: Job, listing: Callable[[Path], list[str]]) -> Iterator[Path]:
    """Those of the job's files that are there already."""
    possible = _possible_labels(job)
    for output in job.outputs:
        labels = [""]
        if output.path and possible and not output.symbol:
            stem, names = output.path.stem, listing(output.path.parent)
            # In a sorted list, the names with one start lie together.
            alike = names[bisect_left(names, stem) : bisect_left(names, stem + chr(0x10FFFF))]
            labels = [os.path.splitext(name)[0][len(stem) :] for name in alike]
            labels = [label for label in labels if re.fullmatch(possible, label)]
        for path in (*map(output.labelled, labels), output.atlas):
            if path and os.path.isfile(os.path.realpath(path)):
                yield path


def _possible_labels(job: Job) -> str:
    """A regular expression, since which parts a picture has is known only once it is read."""
    cell = r"(_r\d+_c\d+|_\d+)" if job.options.cells else ""
    if job.atlas:
        cell = f"({'|'.join(re.escape(region.label) for region in job.atlas.regions)})"
    part = rf"{cell}(_f\d+)?" if job.options.split else ""
    return part + (r"_[0-9a-f]{6}" if job.options.layout == "separate" else "")


def _listing(folder: Path) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except OSError:
        return []
