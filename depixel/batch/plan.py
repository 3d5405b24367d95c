"""Decide, before any work, which files are read and where each result goes."""

import io
import os
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import BinaryIO, NamedTuple, TypeAlias

from depixel.batch.files import Identity, identity, is_device, refuse_input
from depixel.batch.inputs import Input, find
from depixel.batch.names import distinct_names, plain_name
from depixel.errors import InputError, OptionError
from depixel.options import Options
from depixel.pipeline import Form
from depixel.read import Source
from depixel.read.decode import SUFFIXES
from depixel.values import FORMATS

Destination: TypeAlias = str | os.PathLike[str] | BinaryIO

_DEFAULT_KINDS = ("svg", "png")
_OTHER_SUFFIXES = SUFFIXES | {".svgz", ".pdf", ".eps", ".ps", ".ai", ".dxf", ".avif", ".html"}
"""Whoever gives a name like this wants a file, not a folder."""
_LABEL = re.compile(r"(_r\d+_c\d+)?(_f\d+)?$")
"""How the names of a split picture's files end."""


class Output(NamedTuple):
    form: Form
    place: Path | BinaryIO

    def labelled(self, label: str) -> Path | BinaryIO:
        place = self.place
        return place.with_stem(place.stem + label) if isinstance(place, Path) else place


class _Target(NamedTuple):
    """A folder for every input's results, or one result's file or stream."""

    form: Form
    place: Path | BinaryIO
    is_folder: bool


@dataclass(frozen=True, eq=False)
class Task:
    input: Input
    outputs: tuple[Output, ...]
    existing: frozenset[tuple[Output, str]]
    """The outputs and labels of files that `skip_existing` leaves."""
    notes: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Plan:
    tasks: list[Task]
    options: Options
    protected: frozenset[Identity]
    """The input files, which nothing may overwrite."""
    places: list[Path]
    """The folders and files that results go to."""
    passed_over: int
    """How many earlier results were found among the inputs."""


def plan(
    sources: Iterable[Source | Input], destinations: Sequence[Destination], options: Options
) -> Plan:
    """Raises OptionError for a request that cannot be met."""
    targets = _targets(destinations, options)
    folders = [t.place for t in targets if t.is_folder and isinstance(t.place, Path)]
    inputs, passed_over = find(sources, folders)
    pictures = [item for item in inputs if not isinstance(item.source, InputError)]
    if len(pictures) > 1 and not all(target.is_folder for target in targets):
        raise OptionError(f"{len(pictures)} pictures cannot go into one file; give -o a folder")
    protected = frozenset(identity(i.source) for i in pictures if isinstance(i.source, Path))
    names = dict(zip(pictures, distinct_names(pictures), strict=True))
    into_folders = any(target.is_folder for target in targets)
    labels_in = cache(_labels_in)
    tasks = []
    for item in inputs:
        if item not in names:
            tasks.append(Task(item, (), frozenset(), ()))
            continue
        outputs = tuple(dict.fromkeys(_output(target, item, names[item]) for target in targets))
        existing = _existing(outputs, options, labels_in)
        for output, label in existing:
            refuse_input(output.labelled(label), protected)
        renamed = into_folders and names[item] != plain_name(item)
        notes = (f"written as {names[item]}_output, as another input has its name",) * renamed
        tasks.append(Task(item, outputs, existing if options.skip_existing else frozenset(), notes))
    places = dict.fromkeys(t.place for t in targets if isinstance(t.place, Path))
    return Plan(tasks, options, protected, list(places), passed_over)


def _targets(destinations: Sequence[Destination], options: Options) -> list[_Target]:
    kinds = options.format or _DEFAULT_KINDS
    targets = [target for place in destinations for target in _understood(place, options)] or [
        _Target(Form(kind), Path("output_svg" if kind == "svg" else "output"), True)
        for kind in kinds
    ]
    if options.debug:
        targets += [_Target(Form(kind, stages=True), options.debug, True) for kind in kinds]
    return targets


def _understood(destination: Destination, options: Options) -> list[_Target]:
    if not isinstance(destination, str | os.PathLike):
        if isinstance(destination, io.TextIOBase) or not hasattr(destination, "write"):
            raise OptionError(
                f"an output is a path or a binary stream, not {type(destination).__name__}"
            )
        return [_Target(_streamed(options), destination, False)]
    text, path = os.fspath(destination), Path(destination)
    if not text:
        raise OptionError("the output's name is empty")
    suffix = "" if text.endswith(("/", os.sep)) or os.path.isdir(path) else path.suffix.lower()
    if suffix[1:] in FORMATS:
        return [_Target(Form(suffix[1:]), path, False)]
    if is_device(path):
        return [_Target(_streamed(options), path, False)]
    if suffix in _OTHER_SUFFIXES:
        raise OptionError(
            f"cannot write {text}: name a folder, or a .svg, .png, .gif or .webp file"
        )
    return [_Target(Form(kind), path, True) for kind in options.format or _DEFAULT_KINDS]


def _streamed(options: Options) -> Form:
    kind, *more = options.format or ("svg",)
    if more or options.split:
        raise OptionError("a stream takes one file: give one --format, and no --split")
    return Form(kind)


def _output(target: _Target, item: Input, name: str) -> Output:
    form, place, is_folder = target
    if is_folder and isinstance(place, Path):
        place = place / item.subfolder / f"{name}{'' if form.stages else '_output'}.{form.kind}"
    return Output(form, place)


def _existing(
    outputs: Sequence[Output], options: Options, labels_in: Callable[[Path], dict[str, list[str]]]
) -> frozenset[tuple[Output, str]]:
    """The outputs and labels of the files that are there already."""
    found = []
    for output in outputs:
        if isinstance(output.place, Path) and not output.form.stages:
            if os.path.isfile(output.place):
                found.append((output, ""))
            # Which files a split picture gives is known only once it is read.
            if options.split:
                labels = labels_in(output.place.parent).get(output.place.name, [])
                found += [(output, label) for label in labels]
    return frozenset(found)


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
