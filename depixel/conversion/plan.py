"""Decide, before any work, which files are read and where each result goes."""

import io
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import BinaryIO, TypeAlias

from depixel.conversion.companions import hints_file
from depixel.conversion.files import Identity, identity, is_device, refuse_input
from depixel.conversion.inputs import find
from depixel.conversion.jobs import Job, Output
from depixel.conversion.names import distinct_names, plain_name
from depixel.errors import InputError, OptionError
from depixel.options import Options
from depixel.options.formats import DEFAULT_FORMATS, FORMATS
from depixel.read import Source
from depixel.read.decode import SUFFIXES

Destination: TypeAlias = str | os.PathLike[str] | BinaryIO

SYMBOL = ".symbol"
"""The suffix of a File that is gathered into `Plan.symbols`, and not written by itself."""

_OTHER_SUFFIXES = SUFFIXES | {".svgz", ".pdf", ".eps", ".ps", ".ai", ".dxf", ".avif", ".html"}
"""Whoever gives a name like this wants a file, not a folder."""
_LABEL = re.compile(r"(_r\d+_c\d+)?(_f\d+)?$")
"""How the names of a split picture's files end."""


@dataclass(frozen=True, eq=False)
class Plan:
    jobs: list[Job]
    streams: list[BinaryIO]
    protected: frozenset[Identity]
    """The input files, which nothing may overwrite."""
    places: list[Path]
    """The folders and files that results go to."""
    passed_over: int
    """How many earlier results were found among the inputs."""
    symbols: Output | None
    """The one file that takes all the pictures, with `symbols`."""


def plan(
    sources: Iterable[Source | Job],
    destinations: Sequence[Destination],
    options: Options,
    also_read: Iterable[Identity] = (),
) -> Plan:
    """Raises OptionError for a request that cannot be met."""
    targets = _targets(destinations, options)
    folders = [output.path for output, is_folder in targets.items() if is_folder and output.path]
    jobs, passed_over = find(sources, options, folders)
    pictures = [job for job in jobs if not isinstance(job.source, InputError)]
    symbols = _symbols_file(targets) if options.symbols else None
    if len(pictures) > 1 and not all(targets.values()) and not symbols:
        raise OptionError(
            f"{len(pictures)} pictures cannot go into one file; give -o a folder, "
            "or for an SVG --symbols"
        )
    inputs = [options.atlas, *(hints_file(job) for job in jobs), *(job.source for job in jobs)]
    protected = frozenset([*also_read, *(identity(p) for p in inputs if isinstance(p, Path))])
    labels_in = cache(_labels_in)
    planned = {}
    for job, name in zip(pictures, distinct_names(pictures), strict=True):
        named = (_in_folder(o, job, name) if is_folder else o for o, is_folder in targets.items())
        placed = replace(job, outputs=tuple(dict.fromkeys(named)))
        existing = frozenset(_existing(placed, labels_in))
        for path in (*existing, *filter(None, map(placed.atlas_beside, placed.outputs))):
            refuse_input(path, protected)
        if options.skip_existing:
            placed = replace(placed, existing=existing)
        if symbols:
            own = [Output("svg", job.subfolder / f"{name}{SYMBOL}")]
            outputs = own * (symbols.path not in placed.existing) + list(placed.outputs[1:])
            placed = replace(placed, outputs=tuple(outputs))
        elif folders and name != plain_name(job):
            note = f"written as {name}_output, as another input has its name"
            placed = replace(placed, notes=(*job.notes, note))
        planned[job] = placed
    streams = [place for place in destinations if not isinstance(place, str | os.PathLike)]
    places = list(dict.fromkeys(output.path for output in targets if output.path))
    jobs = [planned.get(job, job) for job in jobs]
    return Plan(jobs, list(dict.fromkeys(streams)), protected, places, passed_over, symbols)


def _targets(destinations: Sequence[Destination], options: Options) -> dict[Output, bool]:
    """The outputs, and whether each is a folder, which has a file for every picture."""
    formats = options.format or DEFAULT_FORMATS
    targets = {} if destinations else {Output(f, Path(FORMATS[f].folder)): True for f in formats}
    for destination in destinations:
        if output := _single_file(destination, options):
            targets[output] = False
        elif isinstance(destination, str | os.PathLike):
            targets |= {Output(name, Path(destination)): True for name in formats}
    return targets | {Output(name, options.debug, True): True for name in formats if options.debug}


def _symbols_file(targets: dict[Output, bool]) -> Output:
    output, *more = (output for output in targets if not output.stages)
    if more or targets[output] or output.format != "svg":
        raise OptionError("--symbols writes one SVG file: name it, as in -o icons.svg")
    return output


def _single_file(destination: Destination, options: Options) -> Output | None:
    """The output that a destination stands for, or None if it is a folder."""
    if not isinstance(destination, str | os.PathLike):
        if isinstance(destination, io.TextIOBase) or not hasattr(destination, "write"):
            raise OptionError(
                f"an output is a path or a binary stream, not {type(destination).__name__}"
            )
        return Output(_streamed(options), None)
    text, path = os.fspath(destination), Path(destination)
    if not text:
        raise OptionError("the output's name is empty")
    suffix = "" if text.endswith(("/", os.sep)) or os.path.isdir(path) else path.suffix.lower()
    if suffix[1:] in FORMATS:
        return Output(suffix[1:], path)
    if is_device(path):
        return Output(_streamed(options), path)
    if suffix in _OTHER_SUFFIXES:
        *most, last = (f".{name}" for name in FORMATS)
        raise OptionError(
            f"cannot write {text}: name a folder, or a {', '.join(most)} or {last} file"
        )
    return None


def _streamed(options: Options) -> str:
    name, *more = options.format or ("svg",)
    if more or (options.split and not options.symbols):
        raise OptionError("a stream takes one file: give one --format, and no --split")
    return name


def _in_folder(folder: Output, job: Job, name: str) -> Output:
    file = f"{name}{'' if folder.stages else '_output'}.{folder.format}"
    return folder._replace(path=folder.path and folder.path / job.subfolder / file)


def _existing(job: Job, labels_in: Callable[[Path], dict[str, list[str]]]) -> Iterator[Path]:
    regions = job.atlas.regions if job.atlas and job.options.split else ()
    names = [region.label for region in regions]
    for output in job.outputs:
        for path in filter(None, map(output.labelled, [] if output.stages else names or [""])):
            if os.path.isfile(os.path.realpath(path)):
                yield path
            # Which files a split picture gives is known only once it is read.
            if job.options.split:
                labels = labels_in(path.parent).get(path.name, [])
                yield from (path.with_stem(path.stem + label) for label in labels)


def _labels_in(folder: Path) -> dict[str, list[str]]:
    """The labels of a folder's files, by their names without the label."""
    labels: dict[str, list[str]] = {}
    try:
        names = os.listdir(folder)
    except OSError:
        return labels
    for stem, suffix in map(os.path.splitext, names):
        if (match := _LABEL.search(stem)) and match[0]:
            labels.setdefault(stem[: match.start()] + suffix, []).append(match[0])
    return labels
