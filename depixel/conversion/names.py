"""Give each input a name for its results that no other has."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path

from depixel.conversion.jobs import Job


def plain_name(job: Job) -> str:
    """boo_input.png and boo.png both give boo_output. Any other pattern takes a name whole."""
    return job.name.stem.removesuffix("_input" if job.options.name.endswith("_output") else "")


def distinct_names(jobs: Sequence[Job], suffixes: Sequence[str]) -> list[str]:
    """The plain names, with more of the path in those that would be the same with their suffix."""

    def place(index: int, name: str) -> str:
        return _folded(jobs[index].subfolder / (name + suffixes[index]))

    names = [plain_name(job) for job in jobs]
    groups = defaultdict(list)
    for index, name in enumerate(names):
        groups[place(index, name)].append(index)
    taken = set(groups)
    for group in (group for group in groups.values() if len(group) > 1):
        # A game looks for hero.png, so it is the PNG made from hero.aseprite that gives way.
        if len(own := [i for i in group if jobs[i].name.name == names[i] + suffixes[i]]) == 1:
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
    yield [f"{job.name.absolute().parent.name}_{plain_name(job)}" for job in group]
    for first in count(1):
        yield [f"{plain_name(job)}_{number}" for number, job in enumerate(group, first)]


def _folded(path: Path) -> str:
    """Windows and macOS take names as one that differ only in case or in how an accent is coded."""
    return unicodedata.normalize("NFC", str(path)).casefold()
