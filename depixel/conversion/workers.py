"""Have jobs done by other processes: our own, or those of any Executor."""

import multiprocessing
import signal
import sys
from collections import Counter, deque
from collections.abc import Callable, Generator, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future
from concurrent.futures import wait as wait_for_futures
from contextlib import contextmanager, suppress
from dataclasses import replace
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any

from depixel.conversion.jobs import Job
from depixel.errors import DepixelError, InputError, unreadable

Work = Callable[[Job, Callable[[Any], None]], None]
Receive = Callable[[int, Any], None]

ATTEMPTS = 2
"""A worker may die through no fault of its picture, as when another one takes the memory."""

MOST_ON_WINDOWS = 61
"""Windows waits on at most 64 handles at once, and Python needs some of them."""

_LOOK_EVERY = 0.5
"""Seconds. On Windows, the pipe of a worker that dies before it has started never closes."""

_INTERRUPTS = signal.SIGINT, signal.SIGTERM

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
        self.number: int | None = None
        """Of its job; None until it has started."""
        with theirs, suppress(EOFError, OSError):
            self.process.start()

    def has_news(self) -> bool:
        return self.pipe.poll() or not self.process.is_alive()

    def news(self) -> Any:
        """What it sent next. Raises EOFError or OSError if it has died."""
        if not self.pipe.poll():
            raise EOFError
        return self.pipe.recv()

    def stop(self) -> None:
        # Workers write no files, so nothing is left half done.
        if self.process.pid is not None:
            self.process.kill()
            self.process.join()
        self.pipe.close()


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Ctrl-C waits until the end of the block, in this process and in those that it starts.

    Otherwise it would meet a worker that cannot ignore it yet, or be lost in a fork's handlers.
    """
    if sys.platform == "win32":
        yield
        return
    if multiprocessing.get_start_method() != "fork":
        # Starting the tracker lets the signals through again.
        resource_tracker.ensure_running()
    before = signal.pthread_sigmask(signal.SIG_BLOCK, _INTERRUPTS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(work: Work, pipe: Connection, parents: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_UNBLOCK, _INTERRUPTS)
    # With its copy of the other end closed, a worker notices when the parent is gone.
    parents.close()
    with suppress(EOFError, OSError):
        while True:
            pipe.send(None)
            work(pipe.recv(), pipe.send)


def by_processes(
    work: Work, jobs: Mapping[int, Job], receive: Receive, processes: int
) -> Generator[int, None, dict[int, Job]]:
    """Each job's number as it is finished, and then the jobs that are left if no worker starts.

    A worker sends None whenever it is ready for a job.
    """
    if getattr(multiprocessing.current_process(), "_inheriting", False):
        # This is a new worker, which is importing a script that has no __main__ guard.
        raise SystemExit(1)
    processes = min(processes, MOST_ON_WINDOWS) if sys.platform == "win32" else processes
    waiting, deaths = deque(jobs), Counter[int]()
    workers: list[_Worker] = []
    try:
        while (busy := [w.number for w in workers if w.number is not None]) or waiting:
            while len(workers) < min(processes, len(busy) + len(waiting)):
                with _interrupts_held():
                    workers.append(_Worker(work))
            wait([worker.pipe for worker in workers], _LOOK_EVERY)
            if not (worker := next(filter(_Worker.has_news, workers), None)):
                continue
            number = worker.number
            try:
                event = worker.news()
            except (EOFError, OSError):
                worker.stop()
                workers.remove(worker)
                if number is None:
                    return {n: jobs[n] for n in sorted([*busy, *waiting])}
                deaths[number] += 1
                if deaths[number] < ATTEMPTS:
                    waiting.append(number)
                    continue
                why = "its worker died, perhaps out of memory; try fewer --jobs"
                receive(number, DepixelError(why))
            else:
                if number is not None and event is not None:
                    receive(number, event)
                    continue
                if waiting:
                    worker.number = waiting.popleft()
                    # A worker that has died since is found out like any other.
                    with suppress(OSError):
                        worker.pipe.send(jobs[worker.number])
                else:
                    worker.stop()
                    workers.remove(worker)
            if number is not None:
                yield number
    finally:
        for worker in workers:
            worker.stop()
    return {}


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
