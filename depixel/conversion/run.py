"""Carry out a plan. Wherever the pictures are converted, only this process writes files."""

import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from depixel.conversion.duration import cores, is_long
from depixel.conversion.files import refuse_input, write
from depixel.conversion.jobs import Event, File, Job, Remark, Result, attempt
from depixel.conversion.picture import convert
from depixel.conversion.plan import Plan
from depixel.errors import DepixelError, InputError

if TYPE_CHECKING:
    from concurrent.futures import Executor

T = TypeVar("T")
_Entry = Path | Remark | DepixelError
"""Of a job's log. A Path is a file that was written."""

_NO_WORKERS = (
    "worker processes could not start, so one process does the work; "
    'in a script, convert under `if __name__ == "__main__":`'
)


def run(
    plan: Plan,
    executor: "Executor | None" = None,
    progress: Callable[[float], None] = lambda done: None,
) -> Iterator[tuple[int, Result]]:
    """Each job's number and result, as they are finished. `progress` hears how many are done."""
    logs: dict[int, list[_Entry]] = defaultdict(list)
    shares: dict[int, float] = defaultdict(float)
    gathered: dict[int, dict[str, File]] = defaultdict(dict)
    # The plan cannot know that a frame of walk.gif will be called as walk_f0.png's result is.
    makers: dict[Path, int] = {}

    def receive(number: int, event: Event) -> None:
        if isinstance(event, float):
            shares[number] += event
            progress(len(plan.jobs) - len(pending) + sum(shares.values()))
        elif not isinstance(event, File):
            logs[number].append(event)
        elif event.symbol:
            gathered[number][event.symbol] = event
        elif event.path and makers.setdefault(event.path, number) != number:
            other = plan.jobs[makers[event.path]].name
            logs[number].append(DepixelError(f"{event.path} is a result of {other}; change --name"))
        else:
            logs[number] += _deliver(event, plan)

    pending = {number: job for number, job in enumerate(plan.jobs) if job.has_work}
    for number, job in enumerate(plan.jobs):
        if number not in pending:
            yield number, _result(job, [job.source] if isinstance(job.source, InputError) else [])
    for number in distribute(convert, dict(pending), receive, executor):
        receive(number, 1.0 - shares[number])
        del pending[number], shares[number]
        if number not in gathered:
            yield number, _result(plan.jobs[number], logs.pop(number, []))
    if gathered:
        from depixel.write.symbols import symbols

        parts = [part for number in sorted(gathered) for part in gathered[number].values()]
        data = symbols([(p.symbol, p.data) for p in parts], plan.jobs[0].options.silhouette)
        outcome = _deliver(File(parts[0].path, data), plan)
        for number in sorted(gathered):
            yield number, _result(plan.jobs[number], logs[number] + outcome)


def _deliver(file: File, plan: Plan) -> list[_Entry]:
    outcome: list[_Entry] = []
    with attempt(outcome.append):
        for place in [file.path] if file.path else plan.streams:
            refuse_input(place, plan.inputs.files)
            write(place, file.data)
        outcome += [file.path] if file.path else []
    return outcome


def distribute(
    work: Callable[[Job, Callable[[T | DepixelError], None]], None],
    jobs: Mapping[int, Job],
    receive: Callable[[int, T | DepixelError], None],
    executor: "Executor | None" = None,
) -> Iterator[int]:
    """Do the jobs here or in workers, and give their numbers as they are finished.

    Whatever `work` sends reaches `receive`, in this process, with its job's number.
    """
    asked = next((job.options.jobs for job in jobs.values()), None)
    processes = min(asked or cores(), len(jobs))
    if executor is not None or (processes > 1 and (asked or is_long(jobs.values()))):
        # Importing multiprocessing takes about as long as converting a sprite.
        from multiprocessing import current_process

        from depixel.conversion.workers import by_executor, by_processes

        if executor is not None:
            jobs = yield from by_executor(work, jobs, receive, executor)
        # The worker of somebody else's pool may not have workers of its own.
        if not current_process().daemon:
            jobs = yield from by_processes(work, jobs, receive, processes)
            if jobs:
                warnings.warn(_NO_WORKERS, stacklevel=4)
    for number, job in jobs.items():
        work(job, partial(receive, number))
        yield number


def _result(job: Job, log: list[_Entry]) -> Result:
    # Every cell of a sheet may fail in the same way, and a job that is tried again repeats itself.
    log = list({str(entry): entry for entry in (*map(Remark, job.notes), *log)}.values())
    remarks = [entry for entry in log if isinstance(entry, Remark)]
    written = [entry for entry in log if isinstance(entry, Path)]
    # They are listed output by output, whatever the order in which they were made.
    places = [(o.path.parent, o.path.suffix) for o in (*job.outputs, *job.stages) if o.path]
    places += [(path.parent, path.suffix) for path in written]
    return Result(
        source=str(job.name),
        written=tuple(sorted(written, key=lambda path: places.index((path.parent, path.suffix)))),
        skipped=tuple(sorted(job.existing)),
        notes=tuple(remark.text for remark in remarks if not remark.is_warning),
        warnings=tuple(remark.text for remark in remarks if remark.is_warning),
        errors=tuple(entry for entry in log if isinstance(entry, DepixelError)),
    )
