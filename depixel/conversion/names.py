"""Give each input a name for its results that no other has."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path

from depixel.conversion.jobs import Job


def plain_name(job: Job) -> str:
    """boo_input.png and boo.png are both boo."""
    return job.name.stem.removesuffix("_input")


def distinct_names(jobs: Sequence[Job]) -> list[str]:
    """The plain names, with more of the path in those that would be the same."""
    names = [plain_name(job) for job in jobs]
    groups = defaultdict(list)
    for index, job in enumerate(jobs):
        groups[_folded(job.subfolder / names[index])].append(index)
    taken = set(groups)
    for group in (group for group in groups.values() if len(group) > 1):
        for attempt in _attempts([jobs[index] for index in group]):
            keys = {_folded(jobs[group[0]].subfolder / name) for name in attempt}
            if len(keys) == len(group) and not keys & taken:
                taken |= keys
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
