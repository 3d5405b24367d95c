"""One self-contained page for judging results by eye."""

from collections.abc import Callable, Sequence

from depixel.apps.pages.entry import send_entry
from depixel.apps.pages.page import page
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
    return page("gallery", data), failures
