"""Give each picture a result in each target, with a name that no other has."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

from depixel.conversion.files import is_device
from depixel.conversion.jobs import Job, Output
from depixel.conversion.targets import Target
from depixel.errors import InputError, OptionError
from depixel.options.formats import FORMATS, SAME, format_named
from depixel.read.decode import glance


def with_outputs(jobs: Sequence[Job], targets: Sequence[Target]) -> list[Job]:
    """The jobs with their outputs. One that has failed already gets none, and takes no name."""
    pictures = {job: job for job in jobs if not isinstance(job.source, InputError)}
    for target in targets:
        kinds = {job: _kind(job, target.format) for job in pictures}
        names = _distinct({job: kind[1] for job, kind in kinds.items()}, target.format == SAME)
        for job, (format, suffix, notes) in kinds.items():
            output = Output(format, target.path)
            if target.path and target.pattern:
                stem = target.pattern.format(name=names[job])
                output = Output(format, target.path / job.subfolder / (stem + suffix))
                if names[job] != _plain_name(job):
                    notes.append(f"written as {stem}, as another input has its name")
            elif job.options.symbols:
                output = Output(format, target.path, symbol=(job.subfolder / names[job]).as_posix())
            elif len(pictures) > 1:
                raise OptionError(
                    f"{len(pictures)} pictures cannot go into one file; give -o a folder, "
                    "or for an SVG --symbols"
                )
            pictures[job] = _added(pictures[job], output, notes, target.is_for_stages)
    return [pictures.get(job, job) for job in jobs]


def _kind(job: Job, format: str) -> tuple[str, str, list[str]]:
    """A result's format and suffix, and a note if it cannot be the same as its source."""
    if format != SAME:
        return format, f".{format}", []
    if (own := format_named(glance(job.source)[0])) in FORMATS:
        return own, job.source.suffix if isinstance(job.source, Path) else f".{own}", []
    return "png", ".png", [f"{own.upper()} cannot be written, so the result is a PNG"] * bool(own)


def _added(job: Job, output: Output, notes: list[str], is_for_stages: bool) -> Job:
    if is_for_stages:
        return replace(job, stages=(*job.stages, output))
    # The scaled atlas goes beside a raster of the whole sheet. An icon has sizes of its own.
    is_sheet = FORMATS[output.format].is_raster and output.format != "ico"
    if job.atlas and is_sheet and not job.options.is_in_parts and output.path:
        beside = output.path.with_suffix(".json")
        if not is_device(output.path) and all(other.atlas != beside for other in job.outputs):
            output = output._replace(atlas=beside)
    return replace(job, outputs=(*job.outputs, output), notes=(*job.notes, *notes))


def _plain_name(job: Job) -> str:
    """boo_input.png and boo.png both give boo_output. Any other pattern takes a name whole."""
    return job.name.stem.removesuffix("_input" if job.options.name.endswith("_output") else "")


def _distinct(suffixes: Mapping[Job, str], is_for_game: bool) -> dict[Job, str]:
    """The plain names, with more of the path in those that would be the same with their suffix."""

    def place(job: Job, name: str) -> str:
        # Windows and macOS take names as one that differ only in case or in how an accent is coded.
        return unicodedata.normalize("NFC", str(job.subfolder / (name + suffixes[job]))).casefold()

    names = {job: _plain_name(job) for job in suffixes}
    claims = defaultdict(list)
    for job, name in names.items():
        claims[place(job, name)].append(job)
    taken = set(claims)
    for rivals in (rivals for rivals in claims.values() if len(rivals) > 1):
        # A game looks for hero.png, so it is the PNG made from hero.aseprite that gives way.
        own = [job for job in rivals if job.name.suffix == suffixes[job]]
        if is_for_game and len(own) == 1:
            rivals.remove(own[0])
        for longer in _longer_names(rivals):
            places = set(map(place, rivals, longer))
            if len(places) == len(rivals) and not places & taken:
                break
        taken |= places
        names.update(zip(rivals, longer, strict=True))
    return names


def _longer_names(rivals: Sequence[Job]) -> Iterator[list[str]]:
    """By suffix, else by folder, else by number."""
    yield [job.name.name.replace(".", "_") for job in rivals]
    yield [f"{job.name.absolute().parent.name}_{_plain_name(job)}" for job in rivals]
    for first in count(1):
        yield [f"{_plain_name(job)}_{number}" for number, job in enumerate(rivals, first)]
