"""Find the pictures among the files and folders that were named."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from depixel.conversion.companions import with_companions
from depixel.conversion.files import Identity, identity
from depixel.conversion.jobs import Job
from depixel.errors import InputError, cause
from depixel.options import Options
from depixel.read import Source
from depixel.read.decode import SUFFIXES, is_picture
from depixel.write.raster.signature import is_signed


def find(
    named: Iterable[Source | Job], options: Options, output_folders: Iterable[Path] = ()
) -> tuple[list[Job], int]:
    """A job for each picture, without outputs, and how many earlier results were passed over."""
    closed = {identity(folder) for folder in output_folders}
    sources = list(named)
    found: list[Job] = []
    seen: set[str] = set()
    results = 0
    for number, source in enumerate(sources):
        if not isinstance(source, str | os.PathLike):
            name = "picture" if len(sources) == 1 else f"picture{number}"
            found.append(source if isinstance(source, Job) else Job(source, Path(name), options))
            continue
        path = Path(source)
        is_folder = os.path.isdir(path)
        jobs = [*_walk(path, Path(), closed, options)] if is_folder else [Job(path, path, options)]
        # A pattern such as *.png picks up results too; one that is named alone is meant.
        fresh = [j for j in jobs if not is_signed(j.name)] if is_folder or sources[1:] else jobs
        results += len(jobs) - len(fresh)
        if is_folder and not fresh:
            empty = InputError("there are no pictures to convert in this folder")
            found.append(Job(empty, path, options))
        for job in fresh:
            if (where := os.path.abspath(job.name)) not in seen:
                seen.add(where)
                found.append(job)
    return [with_companions(job) for job in found], results


def _walk(root: Path, subfolder: Path, closed: set[Identity], options: Options) -> Iterator[Job]:
    folder = root / subfolder
    try:
        names = sorted(os.listdir(folder))
    except OSError as error:
        yield Job(InputError(f"the folder cannot be read: {cause(error)}"), folder, options)
        return
    # A link back to a folder above would lead round for ever.
    closed = closed | {identity(folder)}
    for name in names:
        path = folder / name
        if name.startswith("."):
            continue
        if os.path.isdir(path):
            if identity(path) not in closed:
                yield from _walk(root, subfolder / name, closed, options)
        elif _meant_as_picture(path):
            yield Job(path, path, options, subfolder)


def _meant_as_picture(path: Path) -> bool:
    """A damaged file or a broken link with a picture's name is reported, not passed over."""
    if path.suffix.lower() in SUFFIXES:
        return os.path.isfile(path) or not os.path.exists(path)
    return is_picture(path)
