"""Have jobs done by other processes: our own, or those of any Executor."""

import multiprocessing
import signal
import sys
from collections import deque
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
        self.has_started = False
        with theirs, _interrupts_held(), suppress(EOFError, OSError):
            self.process.start()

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
        pipe.send(None)
        while True:
            work(pipe.recv(), pipe.send)
            pipe.send(None)


def by_processes(
    work: Work, jobs: Mapping[int, Job], receive: Receive, processes: int
) -> Generator[int, None, dict[int, Job]]:
    """Each job's number as it is finished, and then the jobs that are left if no worker starts.

    A worker sends None when it has started, and after each job.
    """
    if getattr(multiprocessing.current_process(), "_inheriting", False):
        # This is a new worker, which is importing a script that has no __main__ guard.
        raise SystemExit(1)
    processes = min(processes, MOST_ON_WINDOWS) if sys.platform == "win32" else processes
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
                if not worker.has_started:
                    return {
                        n: jobs[n]
                        for n in sorted([number, *(n for n, _ in (*busy.values(), *waiting))])
                    }
                if attempt < ATTEMPTS:
                    waiting.append((number, attempt + 1))
                    continue
                why = "its worker died, perhaps out of memory; try fewer --jobs"
                receive(number, DepixelError(why))
            else:
                if event is not None:
                    receive(number, event)
                    continue
                if not worker.has_started:
                    worker.has_started = True
                    continue
                idle.append(worker)
                del busy[worker]
            yield number
    finally:
        for worker in (*idle, *busy):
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
