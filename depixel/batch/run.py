"""Carry out a plan. Wherever the pictures are converted, only this process writes files."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from depixel.batch.effort import cores, is_long
from depixel.batch.files import refuse_input, write
from depixel.batch.plan import Plan, Task
from depixel.errors import DepixelError, InputError
from depixel.options import Options
from depixel.pipeline import Order, Product, Progress, Work, produce, unwatched

if TYPE_CHECKING:
    from concurrent.futures import Executor


@dataclass(frozen=True, kw_only=True)
class Result:
    """What became of one picture."""

    source: str
    """Its path, or a name for a picture that was given in memory."""
    written: tuple[Path, ...] = ()
    skipped: tuple[Path, ...] = ()
    """The results that `skip_existing` left as they were."""
    notes: tuple[str, ...] = ()
    """What was decided on the caller's behalf, such as the grid of an enlarged copy."""
    warnings: tuple[str, ...] = ()
    errors: tuple[DepixelError, ...] = ()
    """Why results are missing; empty when all went well."""


def orders_of(plan: Plan) -> dict[int, Order]:
    """The work that is left to do, by the number of its task."""
    orders = (_order(task, plan.options) for task in plan.tasks)
    return {number: order for number, order in enumerate(orders) if order}


def run(
    plan: Plan, executor: "Executor | None" = None, progress: Progress = unwatched
) -> Iterator[tuple[int, Result]]:
    """Each task's number and result, as they are finished.

    `progress` hears of the work on the next result, if that is done in this process.
    """
    orders = orders_of(plan)
    for number, task in enumerate(plan.tasks):
        if number not in orders:
            errors = [task.input.source] if isinstance(task.input.source, InputError) else []
            yield number, _deliver(task, Product(errors=list(errors)), plan)
    for number, product in products(produce, orders, plan.options.jobs, executor, progress):
        yield number, _deliver(plan.tasks[number], product, plan)


def _order(task: Task, options: Options) -> Order | None:
    def has(form: object, label: str) -> bool:
        return all((o, label) in task.existing for o in task.outputs if o.form == form)

    done = frozenset((o.form, label) for o, label in task.existing if has(o.form, label))
    forms = tuple(dict.fromkeys(output.form for output in task.outputs))
    finished = not options.split and all((form, "") in done for form in forms)
    if finished or isinstance(task.input.source, InputError):
        return None
    return Order(task.input.source, options, forms, done)


def products(
    work: Work,
    orders: Mapping[int, Order],
    asked_jobs: int | None,
    executor: "Executor | None" = None,
    progress: Progress = unwatched,
) -> Iterator[tuple[int, Product]]:
    """Each order's number and product, as they are finished here or by workers."""
    jobs = min(asked_jobs or cores(), len(orders))
    if executor is not None or (jobs > 1 and (asked_jobs or is_long(orders.values()))):
        # Importing multiprocessing takes about as long as converting a sprite.
        from multiprocessing import current_process

        from depixel.batch.workers import by_executor, by_processes

        if executor is not None:
            return by_executor(work, orders, executor, jobs)
        # The worker of somebody else's pool may not have workers of its own.
        if not current_process().daemon:
            return by_processes(work, orders, jobs)
    return ((number, work(order, progress)) for number, order in orders.items())


def _deliver(task: Task, product: Product, plan: Plan) -> Result:
    written = []
    for output in task.outputs:
        for (form, label), data in product.files.items():
            if form == output.form and (output, label) not in task.existing:
                with product.attempt():
                    place = output.labelled(label)
                    refuse_input(place, plan.protected)
                    write(place, data)
                    written.append(place)
    skipped = (output.labelled(label) for output, label in task.existing)
    return Result(
        source=str(task.input.name),
        written=tuple(place for place in written if isinstance(place, Path)),
        skipped=tuple(sorted(place for place in skipped if isinstance(place, Path))),
        notes=task.notes + product.notes,
        warnings=product.warnings,
        # Every cell of a sheet may fail in the same way.
        errors=tuple({str(error): error for error in product.errors}.values()),
    )
