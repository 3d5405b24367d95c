"""Give each picture a result in a target, with a name that no other has."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path

from depixel.conversion.jobs import Job, Output
from depixel.conversion.targets import Target
from depixel.errors import InputError
from depixel.options.formats import FORMATS, SAME, format_named
from depixel.read.decode import glance


def outputs_in(target: Target, jobs: Sequence[Job]) -> Iterator[tuple[Output, list[str]]]:
    """Each job's output, and notes on where it is not what was asked for."""
    kinds = [_kind(job, target.format) for job in jobs]
    names = _distinct(jobs, [suffix if target.format == SAME else "" for _, suffix, _ in kinds])
    for job, (format, suffix, notes), name in zip(jobs, kinds, names, strict=True):
        path, stem = target.path, target.pattern.format(name=name)
        if path and stem:
            path = path / job.subfolder / (stem + suffix)
            if name != _plain_name(job):
                notes.append(f"written as {stem}, as another input has its name")
        yield Output(format, path), notes


def _kind(job: Job, format: str) -> tuple[str, str, list[str]]:
    """A result's format and suffix, and a note if it cannot be the same as its source."""
    if format != SAME or isinstance(job.source, InputError):
        return format, f".{format}", []
    if (own := format_named(glance(job.source)[0])) in FORMATS:
        return own, job.source.suffix if isinstance(job.source, Path) else f".{own}", []
    return "png", ".png", [f"{own.upper()} cannot be written, so the result is a PNG"] * bool(own)


def _plain_name(job: Job) -> str:
    """boo_input.png and boo.png both give boo_output. Any other pattern takes a name whole."""
    return job.name.stem.removesuffix("_input" if job.options.name.endswith("_output") else "")


def _distinct(jobs: Sequence[Job], suffixes: Sequence[str]) -> list[str]:
    """The plain names, with more of the path in those that would be the same with their suffix."""

    def place(index: int, name: str) -> str:
        return _folded(jobs[index].subfolder / (name + suffixes[index]))

    names = [_plain_name(job) for job in jobs]
    groups = defaultdict(list)
    for index, name in enumerate(names):
        groups[place(index, name)].append(index)
    taken = set(groups)
    for group in (group for group in groups.values() if len(group) > 1):
        # A game looks for hero.png, so it is the PNG made from hero.aseprite that gives way.
        if (
            len(own := [i for i in group if suffixes[i] and jobs[i].name.suffix == suffixes[i]])
            == 1
        ):
            group.remove(own[0])
        for attempt in _attempts([jobs[index] for index in group]):
            places = set(map(place, group, attempt))
            if len(places) == len(group) and not places & taken:
                taken |= places
                for index, name in zip(group, attempt, strict=True):
                    names[index] = name
                break
    return names


def _attempts(group: Sequence[Job]) -> Iterator[list[str]]:
    """By suffix, else by folder, else by number."""
    yield [job.name.name.replace(".", "_") for job in group]
    yield [f"{job.name.absolute().parent.name}_{_plain_name(job)}" for job in group]
    for first in count(1):
        yield [f"{_plain_name(job)}_{number}" for number, job in enumerate(group, first)]


def _folded(path: Path) -> str:
    """Windows and macOS take names as one that differ only in case or in how an accent is coded."""
    return unicodedata.normalize("NFC", str(path)).casefold()
