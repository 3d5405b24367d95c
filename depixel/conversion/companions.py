"""The files that go with a picture: its hints and its atlas.

They are read before any work, in the calling process, since a worker may have no access to them.
"""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from depixel.conversion.jobs import Job
from depixel.errors import InputError
from depixel.read.atlas import load_atlas
from depixel.read.hints import hints_beside, parse_hints
from depixel.read.json_files import load_json, naming


def with_companions(job: Job) -> Job:
    """The job with its hints and atlas, or with the error that one of them gives as its source."""
    if isinstance(job.source, InputError):
        return job
    try:
        if job.options.atlas:
            name = job.source.name if isinstance(job.source, Path) else ""
            with naming(job.options.atlas):
                job = replace(job, atlas=load_atlas(job.options.atlas, name))
        if isinstance(job.options.hints, Mapping):
            return replace(job, hints=parse_hints(job.options.hints))
        if path := hints_file(job):
            with naming(path):
                hints = parse_hints(load_json(path))
            count = f"{len(hints)} hint{'s' * (len(hints) != 1)}"
            note = f"using {count} from {path}; --hints none ignores the file"
            job = replace(job, hints=hints, notes=(note,))
    except InputError as error:
        return replace(job, source=error)
    return job


def hints_file(job: Job) -> Path | None:
    if isinstance(job.options.hints, Path):
        return job.options.hints
    if job.options.hints == "auto" and isinstance(job.source, Path):
        return path if os.path.lexists(path := hints_beside(job.source)) else None
    return None
