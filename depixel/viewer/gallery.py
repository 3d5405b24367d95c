"""One self-contained page for judging results by eye."""

import base64
import hashlib
import json
from collections.abc import Callable, Sequence
from importlib.resources import files
from string import Template

from depixel.conversion.jobs import Job
from depixel.conversion.run import distribute
from depixel.errors import DepixelError
from depixel.options import Options
from depixel.viewer.entry import send_entry


def gallery(
    jobs: Sequence[Job], options: Options, reach: Callable[[float], None] = lambda done: None
) -> tuple[str, list[str]]:
    """The page's HTML, and a line for each picture that could not be shown.

    `reach` is told how many pictures are done.
    """
    made: dict[int, dict[str, object] | DepixelError] = {}
    for _ in distribute(send_entry, dict(enumerate(jobs)), made.__setitem__):
        reach(len(made))
    ordered = [(job, made[number]) for number, job in enumerate(jobs)]
    failures = [f"{job.name}: {why}" for job, why in ordered if isinstance(why, DepixelError)]
    entries = [entry for _, entry in ordered if isinstance(entry, dict)]
    data = {
        "curves": options.curves,
        "shading": options.shading,
        "pictures": entries,
        "failures": failures,
    }
    html, style, script = (
        files("depixel.viewer").joinpath(f"page.{kind}").read_text("utf-8")
        for kind in ("html", "css", "js")
    )
    page = Template(html).substitute(
        style=style,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        # Only a "<" can end the element that holds the data.
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
    )
    return page, failures
