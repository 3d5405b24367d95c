"""Give each input a name for its results that no other has."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path

from depixel.batch.inputs import Input


def plain_name(item: Input) -> str:
    """boo_input.png and boo.png are both boo."""
    return item.name.stem.removesuffix("_input")


def distinct_names(inputs: Sequence[Input]) -> list[str]:
    """The plain names, with more of the path in those that would be the same."""
    names = [plain_name(item) for item in inputs]
    groups = defaultdict(list)
    for index, item in enumerate(inputs):
        groups[_folded(item.subfolder / names[index])].append(index)
    taken = set(groups)
    for group in (group for group in groups.values() if len(group) > 1):
        for attempt in _attempts([inputs[index] for index in group]):
            keys = {_folded(inputs[group[0]].subfolder / name) for name in attempt}
            if len(keys) == len(group) and not keys & taken:
                taken |= keys
                for index, name in zip(group, attempt, strict=True):
                    names[index] = name
                break
    return names


def _attempts(group: Sequence[Input]) -> Iterator[list[str]]:
    """By suffix, else by folder, else by number."""
    yield [item.name.name.replace(".", "_") for item in group]
    yield [f"{item.name.absolute().parent.name}_{plain_name(item)}" for item in group]
    for first in count(1):
        yield [f"{plain_name(item)}_{number}" for number, item in enumerate(group, first)]


def _folded(path: Path) -> str:
    """Windows and macOS take names as one that differ only in case or in how an accent is coded."""
    return unicodedata.normalize("NFC", str(path)).casefold()
