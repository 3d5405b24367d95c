"""Decide, before any work, which files are read and where each result goes."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import BinaryIO

from depixel.conversion.files import Identity, identity, is_device, refuse_input
from depixel.conversion.inputs import Inputs, find
from depixel.conversion.jobs import Job, Output
from depixel.conversion.names import outputs_in
from depixel.conversion.targets import Destination, Target, stage_targets, targets_of
from depixel.errors import InputError, OptionError
from depixel.options import Options
from depixel.options.formats import FORMATS
from depixel.read import Source
from depixel.read.atlas import describes
from depixel.read.palette import load_palette

Labels = Callable[[Path], dict[str, list[str]]]

SYMBOL = ".symbol"
"""The suffix of a File that is gathered into `Plan.symbols`, and not written by itself."""


@dataclass(frozen=True, eq=False)
class Plan:
    jobs: list[Job]
    inputs: Inputs
    streams: list[BinaryIO]
    places: list[Path]
    """The folders and files that results go to."""
    symbols: Target | None
    """The one file that takes all the pictures, with `symbols`."""


def plan(
    sources: Iterable[Source | Job],
    destinations: Sequence[Destination],
    options: Options,
    also_read: Iterable[Identity] = (),
) -> Plan:
    """Raises OptionError for a request that cannot be met."""
    named, targets, stages = (
        list(sources),
        targets_of(destinations, options),
        stage_targets(options),
    )
    if isinstance(options.colors, Path):
        # It is read once and here, since a worker may have no access to it.
        also_read = [*also_read, identity(options.colors)]
        try:
            options = replace(options, colors=load_palette(options.colors))
        except InputError as error:
            raise OptionError(f"--colors takes a number or a palette; {error}") from None
    inputs = find(named, options)
    inputs.files.update(also_read)
    pictures = [job for job in inputs.jobs if not isinstance(job.source, InputError)]
    if not all(target.pattern for target in targets):
        # An earlier result that *.png picked up may be made anew in its folder, but not by name.
        inputs.files.update(identity(Path(n)) for n in named if isinstance(n, str | os.PathLike))
        if len(pictures) > 1 and not options.symbols:
            raise OptionError(
                f"{len(pictures)} pictures cannot go into one file; give -o a folder, "
                "or for an SVG --symbols"
            )
    labels_in = cache(_labels_in)
    placed = [_checked(job, inputs.files, labels_in) for job in _placed(pictures, targets, stages)]
    if options.symbols:
        symbols = outputs_in(Target(SYMBOL[1:], Path(), "{name}"), pictures)
        placed = [
            replace(job, outputs=(Output("svg", symbol.path),) if job.missing() else ())
            for job, (symbol, _) in zip(placed, symbols, strict=True)
        ]
    planned = dict(zip(pictures, placed, strict=True))
    return Plan(
        jobs=[planned.get(job, job) for job in inputs.jobs],
        inputs=inputs,
        streams=[d for d in dict.fromkeys(destinations) if not isinstance(d, str | os.PathLike)],
        places=[target.path for target in (*targets, *stages) if target.path],
        symbols=targets[0] if options.symbols else None,
    )


def _placed(
    jobs: Sequence[Job], targets: Sequence[Target], stages: Sequence[Target]
) -> Iterator[Job]:
    """Each job with its outputs and its stages."""
    for job, *row in zip(jobs, *(outputs_in(t, jobs) for t in (*targets, *stages)), strict=True):
        results, staged = row[: len(targets)], row[len(targets) :]
        yield replace(
            job,
            outputs=tuple(_with_atlases(job, dict.fromkeys(output for output, _ in results))),
            stages=tuple(output for output, _ in staged),
            notes=(*job.notes, *dict.fromkeys(note for _, notes in results for note in notes)),
        )


def _with_atlases(job: Job, outputs: Iterable[Output]) -> Iterator[Output]:
    """The scaled atlas goes beside a raster of the whole, once for each name."""
    has_atlas, taken = job.atlas and not job.options.is_in_parts, set()
    for output in outputs:
        # An icon has sizes of its own.
        is_sheet = FORMATS[output.format].is_raster and output.format != "ico"
        if has_atlas and is_sheet and output.path and not is_device(output.path):
            beside = output.path.with_suffix(".json")
            output = output if beside in taken else output._replace(atlas=beside)
            taken.add(beside)
        yield output


def _checked(job: Job, inputs: set[Identity], labels_in: Labels) -> Job:
    """The job with the files that it is to skip, unless it would overwrite one that it must not."""
    existing = frozenset(_existing(job, labels_in))
    for path in existing:
        refuse_input(path, inputs)
    for _, raster, atlas in job.outputs:
        # Nobody named this file, so it is replaced only along with the picture that it describes.
        if raster and atlas and atlas in existing and not describes(atlas, raster.name):
            raise OptionError(
                f"the scaled atlas would overwrite {atlas}, which is not the atlas of "
                f"{raster.name}; choose another -o"
            )
    return replace(job, existing=existing) if job.options.skip_existing else job


def _existing(job: Job, labels_in: Labels) -> Iterator[Path]:
    """Those of the job's files that are there already."""
    options, cell = job.options, r"(_r\d+_c\d+|_\d+)" if job.options.cells else ""
    if job.atlas:
        cell = f"({'|'.join(re.escape(region.label) for region in job.atlas.regions)})"
    # Which parts a picture has is known only once it is read, so any that it could have count.
    label = rf"{cell}(_f\d+)?" if options.split else ""
    label += r"_[0-9a-f]{6}([0-9a-f]{2})?" if options.layout == "separate" else ""
    for output in job.outputs:
        labels = [""]
        if output.path and label and not options.symbols:
            labels += labels_in(output.path.parent).get(output.path.name, [])
            labels = [found for found in labels if re.fullmatch(label, found)]
        for path in (*map(output.labelled, labels), output.atlas):
            if path and os.path.isfile(os.path.realpath(path)):
                yield path


def _labels_in(folder: Path) -> dict[str, list[str]]:
    """Each ending of a name that could be a label, by the name without it."""
    labels = defaultdict(list)
    with suppress(OSError):
        for stem, suffix in map(os.path.splitext, os.listdir(folder)):
            for start in (match.start() for match in re.finditer("_", stem)):
                labels[stem[:start] + suffix].append(stem[start:])
    return labels
