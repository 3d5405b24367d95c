"""One self-contained page for judging results by eye."""

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from depixel.apps.pages.command import command_line
from depixel.apps.pages.entry import Entry, send_entry
from depixel.apps.pages.page import page
from depixel.apps.pages.shown import in_one_file
from depixel.conversion.jobs import Job
from depixel.conversion.run import distribute
from depixel.errors import DepixelError
from depixel.options import Options


def gallery(
    jobs: Sequence[Job], options: Options, reach: Callable[[float], None] = lambda done: None
) -> tuple[str, list[str]]:
    """The page's HTML, and a line for each picture that could not be shown.

    `reach` is told how many pictures are done.
    """
    made: dict[int, Entry | DepixelError] = {}
    for _ in distribute(send_entry, dict(enumerate(jobs)), made.__setitem__):
        reach(len(made))
    paths = {name: value for name, value in vars(options).items() if isinstance(value, Path)}
    data: dict[str, Any] = {"curves": options.curves, "shading": options.shading}
    data["pictures"], data["failures"], failures = [], [], []
    for number, job in enumerate(jobs):
        named = Path(*job.name.parts[: -1 - len(job.subfolder.parts)])
        public = partial(_public, [named, *(path.parent for path in paths.values())])
        if isinstance(entry := made[number], DepixelError):
            failures.append(f"{job.name}: {entry}")
            data["failures"].append(public(failures[-1]))
            continue
        path = Path(public(str(job.name)))
        relative: dict[str, Any] = {name: Path(public(str(its))) for name, its in paths.items()}
        for kind, variant in entry["variants"].items():
            if "error" not in variant:
                curves, shading = kind.split()
                name = f"{path.stem}_{curves}_{shading}.svg"
                chosen = replace(in_one_file(options), curves=curves, shading=shading, **relative)
                command = command_line(path, name, chosen)
                variant["files"] = {"svg": {"name": name, "command": command}}
                variant["notes"] = [public(note) for note in (*job.notes, *variant["notes"])]
        data["pictures"].append({"name": path.name, "path": str(path), **entry})
    return page("gallery", data), failures


def _public(folders: list[Path], text: str) -> str:
    """People publish galleries, so a path starts at the current folder, or else at its own."""
    here = Path.cwd()
    for folder in sorted(filter(Path.is_absolute, folders), reverse=True):
        hidden = here if folder.is_relative_to(here) and here != here.parent else folder
        text = re.sub(r"(?<![\w./\\])" + re.escape(os.path.join(hidden, "")), "", text)
    return text
