"""Find the pictures among the files and folders that were named."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from depixel.conversion.companions import hints_file, with_companions
from depixel.conversion.files import Identity, identity
from depixel.conversion.jobs import Job
from depixel.errors import InputError, OptionError, cause
from depixel.options import Options
from depixel.read import Source
from depixel.read.decode import FOREIGN, SUFFIXES, is_picture
from depixel.read.palette import load_palette
from depixel.write.raster.signature import is_signed


class Inputs(NamedTuple):
    jobs: list[Job]
    """One for each picture, without outputs."""
    files: set[Identity]
    """All that they read, which nothing may overwrite."""
    earlier: set[Path]
    """The results of an earlier run, which were passed over."""
    foreign: list[Path]
    """A folder's pictures in formats that cannot be read."""


def find(named: Iterable[Source | Job], options: Options) -> Inputs:
    sources, passed_over = list(named), set[Path]()
    shared = options.atlas, options.colors
    if isinstance(options.colors, Path):
        # It is read once and here, since a worker may have no access to it.
        try:
            options = replace(options, colors=load_palette(options.colors))
        except InputError as error:
            raise OptionError(f"--colors takes a number or a palette; {error}") from None
    found: dict[object, Job] = {}
    for number, source in enumerate(sources):
        if not isinstance(source, str | os.PathLike):
            name = "picture" if len(sources) == 1 else f"picture{number}"
            found[number] = source if isinstance(source, Job) else Job(source, Path(name), options)
            continue
        path = Path(source)
        if os.path.isdir(path):
            empty = InputError("there are no pictures to convert in this folder")
            jobs = _walk(path, Path(), set(), options, passed_over)
            for job in list(jobs) or [Job(empty, path, options)]:
                found.setdefault(os.path.abspath(job.name), job)
        # A pattern such as *.png picks up results too; one that is named alone is meant.
        elif len(sources) > 1 and is_signed(path):
            passed_over.add(path)
        else:
            found.setdefault(os.path.abspath(path), Job(path, path, options))
    own = (file for job in found.values() for file in (job.source, hints_file(job)))
    read = {identity(file) for file in (*shared, *own) if isinstance(file, Path)}
    foreign = sorted(path for path in passed_over if path.suffix.lower() in FOREIGN)
    planned = [with_companions(job) for job in found.values()]
    return Inputs(planned, read, passed_over.difference(foreign), foreign)


def _walk(
    root: Path, subfolder: Path, above: set[Identity], options: Options, passed_over: set[Path]
) -> Iterator[Job]:
    folder = root / subfolder
    try:
        names = sorted(os.listdir(folder))
    except OSError as error:
        yield Job(InputError(f"the folder cannot be read: {cause(error)}"), folder, options)
        return
    # A link back to a folder above would lead round for ever.
    above = above | {identity(folder)}
    for path in (folder / name for name in names if not name.startswith(".")):
        if os.path.isdir(path):
            if identity(path) not in above:
                yield from _walk(root, subfolder / path.name, above, options, passed_over)
        elif (is_meant := _meant_as_picture(path)) and not is_signed(path):
            yield Job(path, path, options, subfolder)
        elif is_meant or path.suffix.lower() in FOREIGN:
            passed_over.add(path)


def _meant_as_picture(path: Path) -> bool:
    """A damaged file or a broken link with a picture's name is reported, not passed over."""
    if path.suffix.lower() in SUFFIXES:
        return os.path.isfile(path) or not os.path.exists(path)
    return is_picture(path)
