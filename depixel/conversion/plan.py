"""Decide, before any work, which files are read and where each result goes."""

import io
import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import BinaryIO, TypeAlias

from depixel.conversion.files import Identity, identity, is_device, refuse_input
from depixel.conversion.inputs import Inputs, find
from depixel.conversion.jobs import Job, Output
from depixel.conversion.names import distinct_names, plain_name
from depixel.errors import InputError, OptionError
from depixel.options import Options
from depixel.options.formats import DEFAULT_FORMATS, FORMATS, SAME, format_named
from depixel.read import Source
from depixel.read.atlas import describes
from depixel.read.decode import SUFFIXES, glance
from depixel.read.palette import load_palette

Destination: TypeAlias = str | os.PathLike[str] | BinaryIO

SYMBOL = ".symbol"
"""The suffix of a File that is gathered into `Plan.symbols`, and not written by itself."""

_OTHER_SUFFIXES = SUFFIXES | {".svgz", ".eps", ".ps", ".ai", ".dxf", ".html", ".json"}
"""Whoever gives a name like this wants a file, not a folder."""


@dataclass(frozen=True, eq=False)
class Plan:
    jobs: list[Job]
    inputs: Inputs
    streams: list[BinaryIO]
    places: list[Path]
    """The folders and files that results go to."""
    symbols: Output | None
    """The one file that takes all the pictures, with `symbols`."""


def plan(
    sources: Iterable[Source | Job],
    destinations: Sequence[Destination],
    options: Options,
    also_read: Iterable[Identity] = (),
) -> Plan:
    """Raises OptionError for a request that cannot be met."""
    files, folders = _targets(destinations, options)
    if options.symbols and (folders or [file.format for file in files] != ["svg"]):
        raise OptionError("--symbols writes one SVG file: name it, as in -o icons.svg")
    if options.name != Options.name and not folders:
        raise OptionError("--name is for the results in a folder, and -o names a file")
    if isinstance(options.colors, Path):
        # It is read once and here, since a worker may have no access to it.
        also_read = [*also_read, identity(options.colors)]
        options = replace(options, colors=load_palette(options.colors))
    named = list(sources)
    inputs = find(named, options)
    inputs.files.update(also_read)
    if files:
        # An earlier result that *.png picked up may be made anew in its folder, but not by name.
        inputs.files.update(identity(Path(n)) for n in named if isinstance(n, str | os.PathLike))
    pictures = [job for job in inputs.jobs if not isinstance(job.source, InputError)]
    if len(pictures) > 1 and files and not options.symbols:
        raise OptionError(
            f"{len(pictures)} pictures cannot go into one file; give -o a folder, "
            "or for an SVG --symbols"
        )
    planned, labels_in = {}, cache(_labels_in)
    for job, (placed, name) in zip(pictures, _placed(pictures, files, folders), strict=True):
        existing = frozenset(_existing(placed, labels_in))
        _refuse_losses(placed, existing, inputs.files)
        if options.skip_existing:
            placed = replace(placed, existing=existing)
        if options.symbols and placed.missing():
            placed = replace(placed, outputs=(Output("svg", job.subfolder / f"{name}{SYMBOL}"),))
        planned[job] = placed
    places = [*(target.path for target in (*files, *folders)), options.debug]
    return Plan(
        jobs=[planned.get(job, job) for job in inputs.jobs],
        inputs=inputs,
        streams=list(
            dict.fromkeys(d for d in destinations if not isinstance(d, str | os.PathLike))
        ),
        places=list(dict.fromkeys(filter(None, places))),
        symbols=files[0] if options.symbols else None,
    )


def _targets(
    destinations: Sequence[Destination], options: Options
) -> tuple[list[Output], list[Output]]:
    """The files and streams, and the folders with each of their formats."""
    formats, files, folders = options.format or DEFAULT_FORMATS, [], []
    for destination in destinations:
        if file := _single_file(destination, options):
            files.append(file)
        elif isinstance(destination, str | os.PathLike):
            folders += [Output(name, Path(destination)) for name in formats]
    if not destinations:
        folders = [Output(f, Path("output_svg" if f == "svg" else "output")) for f in formats]
    return list(dict.fromkeys(files)), folders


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
    if format_named(suffix) in FORMATS:
        return Output(format_named(suffix), path)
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
    if more or (options.is_in_parts and not options.symbols):
        raise OptionError(
            "a stream takes one file: give one --format, and no --split or --layout separate"
        )
    return name


def _placed(
    jobs: Sequence[Job], files: Sequence[Output], folders: Sequence[Output]
) -> Iterator[tuple[Job, str]]:
    """Each job with its outputs, and its name among the others."""
    wants_same = any(target.format == SAME for target in (*files, *folders))
    likes = [_like_source(job) if wants_same else ("png", ".png", "") for job in jobs]
    names = distinct_names(jobs, [""] * len(jobs))
    own_names = distinct_names(jobs, [suffix for _, suffix, _ in likes]) if wants_same else names
    for job, (own_format, own_suffix, note), name, own_name in zip(
        jobs, likes, names, own_names, strict=True
    ):
        options, notes = job.options, [note]
        outputs = [file._replace(format=file.format.replace(SAME, own_format)) for file in files]
        for format, folder, _ in folders:
            used, suffix = (own_name, own_suffix) if format == SAME else (name, f".{format}")
            stem = options.name.format(name=used)
            path = folder and folder / job.subfolder / (stem + suffix)
            outputs.append(Output(format.replace(SAME, own_format), path))
            if used != plain_name(job):
                notes.append(f"written as {stem}, as another input has its name")
        formats = (f.replace(SAME, "png") for f in options.format or DEFAULT_FORMATS)
        stages = [
            Output(format, options.debug / job.subfolder / f"{name}.{format}")
            for format in dict.fromkeys(formats)
            if options.debug
        ]
        yield (
            replace(
                job,
                outputs=tuple(_with_atlases(job, dict.fromkeys(outputs))),
                stages=tuple(stages),
                notes=(*job.notes, *dict.fromkeys(filter(None, notes))),
            ),
            name,
        )


def _like_source(job: Job) -> tuple[str, str, str]:
    """The format and the suffix that `same` stands for, and a note if they are not the source's."""
    assert not isinstance(job.source, InputError)
    format = format_named(glance(job.source)[0])
    if format in FORMATS:
        return format, job.name.suffix if isinstance(job.source, Path) else f".{format}", ""
    return "png", ".png", format and f"{format.upper()} cannot be written, so the result is a PNG"


def _with_atlases(job: Job, outputs: Iterable[Output]) -> Iterator[Output]:
    """The scaled atlas goes beside a raster of the whole, once for each name."""
    taken = set()
    for output in outputs:
        is_whole = job.atlas and not job.options.is_in_parts and FORMATS[output.format].is_raster
        if is_whole and output.path and not is_device(output.path):
            beside = output.path.with_suffix(".json")
            output = output if beside in taken else output._replace(atlas=beside)
            taken.add(beside)
        yield output


def _refuse_losses(job: Job, existing: frozenset[Path], inputs: set[Identity]) -> None:
    for path in existing:
        refuse_input(path, inputs)
    for _, raster, atlas in job.outputs:
        # Nobody named this file, so it is replaced only along with the picture that it describes.
        if raster and atlas and atlas in existing and not describes(atlas, raster.name):
            raise OptionError(
                f"the scaled atlas would overwrite {atlas}, which is not the atlas of "
                f"{raster.name}; choose another -o"
            )


def _existing(job: Job, labels_in: Callable[[Path], dict[str, list[str]]]) -> Iterator[Path]:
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
