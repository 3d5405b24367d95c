"""Find the pictures among the files and folders that were named."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from depixel.batch.files import Identity, identity
from depixel.errors import InputError, cause
from depixel.read import Source
from depixel.read.decode import SUFFIXES, is_picture
from depixel.write.signature import is_signed


@dataclass(frozen=True, eq=False)
class Input:
    source: Source | InputError
    """A Path for a file; an error for a folder that gave no pictures."""
    name: Path
    """What messages call it."""
    subfolder: Path = field(default_factory=Path)
    """Where it lies within the folder that was named."""


def find(
    named: Iterable[Source | Input], output_folders: Iterable[Path] = ()
) -> tuple[list[Input], int]:
    """Each picture once, and the number of earlier results that were passed over."""
    closed = {identity(folder) for folder in output_folders}
    sources = list(named)
    found: list[Input] = []
    seen: set[str] = set()
    results = 0
    for number, source in enumerate(sources):
        if not isinstance(source, str | os.PathLike):
            name = "picture" if len(sources) == 1 else f"picture{number}"
            found.append(source if isinstance(source, Input) else Input(source, Path(name)))
            continue
        path = Path(source)
        is_folder = os.path.isdir(path)
        inputs = list(_walk(path, Path(), closed)) if is_folder else [Input(path, path)]
        # A pattern such as *.png picks up results too; one that is named alone is meant.
        fresh = [i for i in inputs if not is_signed(i.name)] if is_folder or sources[1:] else inputs
        results += len(inputs) - len(fresh)
        if is_folder and not fresh:
            found.append(Input(InputError("there are no pictures to convert in this folder"), path))
        for item in fresh:
            if (where := os.path.abspath(item.name)) not in seen:
                seen.add(where)
                found.append(item)
    return found, results


def _walk(root: Path, subfolder: Path, closed: set[Identity]) -> Iterator[Input]:
    folder = root / subfolder
    try:
        names = sorted(os.listdir(folder))
    except OSError as error:
        yield Input(InputError(f"the folder cannot be read: {cause(error)}"), folder)
        return
    # A link back to a folder above would lead round for ever.
    closed = closed | {identity(folder)}
    for name in names:
        path = folder / name
        if name.startswith("."):
            continue
        if os.path.isdir(path):
            if identity(path) not in closed:
                yield from _walk(root, subfolder / name, closed)
        elif _meant_as_picture(path):
            yield Input(path, path, subfolder)


def _meant_as_picture(path: Path) -> bool:
    """A damaged file or a broken link with a picture's name is reported, not passed over."""
    if path.suffix.lower() in SUFFIXES:
        return os.path.isfile(path) or not os.path.exists(path)
    return is_picture(path)
