"""Have jobs done by other processes: our own, or those of any Executor."""

import multiprocessing
import signal
from collections import deque
from collections.abc import Callable, Generator, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future
from concurrent.futures import wait as wait_for_futures
from contextlib import suppress
from dataclasses import replace
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any

from depixel.conversion.jobs import Job
from depixel.errors import DepixelError, InputError, unreadable

Work = Callable[[Job, Callable[[Any], None]], None]
Receive = Callable[[int, Any], None]

ATTEMPTS = 2
"""A worker may die through no fault of its picture, as when another one takes the memory."""

IN_FLIGHT = 1024
"""The most jobs that an Executor holds: enough for a cluster, and a bound on our memory."""


class _Worker:
    """A process with a pipe of its own, so that its death costs exactly one known job.

    In a ProcessPoolExecutor one death fails them all, and Ctrl-C cannot stop running work.
    """

    def __init__(self, work: Work) -> None:
        self.pipe, theirs = multiprocessing.Pipe()
        self.process = multiprocessing.Process(
            target=_serve, args=(work, theirs, self.pipe), daemon=True
        )
        self.process.start()
        theirs.close()

    def stop(self) -> None:
        # Workers write no files, so nothing is left half done.
        self.process.kill()
        self.process.join()
        self.pipe.close()


def _serve(work: Work, pipe: Connection, parents: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    # With its copy of the other end closed, a worker notices when the parent is gone.
    parents.close()
    with suppress(EOFError, OSError):
        while True:
            work(pipe.recv(), pipe.send)
            pipe.send(None)


def by_processes(
    work: Work, jobs: Mapping[int, Job], receive: Receive, processes: int
) -> Iterator[int]:
    """Each job's number, as it is finished."""
    waiting = deque((number, 1) for number in jobs)
    idle: list[_Worker] = []
    busy: dict[_Worker, tuple[int, int]] = {}
    try:
        while waiting or busy:
            while waiting and len(busy) < processes:
                worker = idle.pop() if idle else _Worker(work)
                number, _ = busy[worker] = waiting.popleft()
                # A worker that died while idle is found out below, like any other.
                with suppress(OSError):
                    worker.pipe.send(jobs[number])
            ready = wait([worker.pipe for worker in busy])
            worker = next(worker for worker in busy if worker.pipe in ready)
            number, attempt = busy[worker]
            try:
                event = worker.pipe.recv()
            except (EOFError, OSError):
                worker.stop()
                del busy[worker]
                if attempt < ATTEMPTS:
                    waiting.append((number, attempt + 1))
                    continue
                why = "its worker died, perhaps out of memory; try fewer --jobs"
                receive(number, DepixelError(why))
            else:
                if event is not None:
                    receive(number, event)
                    continue
                idle.append(worker)
                del busy[worker]
            yield number
    finally:
        for worker in (*idle, *busy):
            worker.stop()


def by_executor(
    work: Work, jobs: Mapping[int, Job], receive: Receive, executor: Executor
) -> Generator[int, None, dict[int, Job]]:
    """The same, and then the jobs that are left because the executor broke.

    One death breaks a whole pool, and it does not say which picture was to blame.
    """
    waiting = deque(jobs)
    running: dict[Future[list[Any]], int] = {}
    left = {}
    try:
        while waiting or running:
            while waiting and len(running) < IN_FLIGHT:
                number = waiting.popleft()
                try:
                    running[executor.submit(_events, work, _portable(jobs[number]))] = number
                except InputError as error:
                    receive(number, error)
                    yield number
                except BrokenExecutor:
                    left[number] = jobs[number]
            for future in wait_for_futures(running, return_when=FIRST_COMPLETED).done:
                number = running.pop(future)
                try:
                    events = future.result()
                except BrokenExecutor:
                    left[number] = jobs[number]
                    continue
                except Exception as error:
                    events = [DepixelError(f"its worker failed: {error!r}")]
                for event in events:
                    receive(number, event)
                yield number
    finally:
        for future in running:
            future.cancel()
    return left


def _events(work: Work, job: Job) -> list[Any]:
    events: list[Any] = []
    work(job, events.append)
    return events


def _portable(job: Job) -> Job:
    """Files travel as bytes, so the workers need no disk in common with us."""
    try:
        return replace(job, source=job.source.read_bytes()) if isinstance(job.source, Path) else job
    except OSError as error:
        raise unreadable(error) from error
