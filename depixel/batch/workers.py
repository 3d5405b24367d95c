"""Have orders produced by other processes: our own, or those of any Executor."""

import multiprocessing
import signal
from collections import deque
from collections.abc import Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future
from concurrent.futures import wait as wait_for_futures
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from pathlib import Path

from depixel.errors import DepixelError, InputError, unreadable
from depixel.pipeline import Order, Product, Work, unwatched

ATTEMPTS = 2
"""A worker may die through no fault of its picture, as when another one takes the memory."""

IN_FLIGHT = 1024
"""The most orders that an Executor holds: enough for a cluster, and a bound on our memory."""


class _Worker:
    """A process with a pipe of its own, so that its death costs exactly one known order.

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
            pipe.send(work(pipe.recv(), unwatched))


def by_processes(
    work: Work, orders: Mapping[int, Order], jobs: int
) -> Iterator[tuple[int, Product]]:
    """Each order's number and product, as they are finished."""
    waiting = deque((number, 1) for number in orders)
    idle: list[_Worker] = []
    busy: dict[_Worker, tuple[int, int]] = {}

    def hand_out() -> None:
        while waiting and len(busy) < jobs:
            worker = idle.pop() if idle else _Worker(work)
            number, _ = busy[worker] = waiting.popleft()
            # A worker that died while idle is found out below, like any other.
            with suppress(OSError):
                worker.pipe.send(orders[number])

    try:
        hand_out()
        while busy:
            ready = wait([worker.pipe for worker in busy])
            worker = next(worker for worker in busy if worker.pipe in ready)
            number, attempt = busy[worker]
            try:
                product = worker.pipe.recv()
                idle.append(worker)
            except (EOFError, OSError):
                worker.stop()
                product = _lost("its worker died, perhaps out of memory; try fewer --jobs")
                if attempt < ATTEMPTS:
                    waiting.append((number, attempt + 1))
                    product = None
            del busy[worker]
            hand_out()
            if product:
                yield number, product
    finally:
        for worker in (*idle, *busy):
            worker.stop()


def by_executor(
    work: Work, orders: Mapping[int, Order], executor: Executor, jobs: int
) -> Iterator[tuple[int, Product]]:
    """The same. Files travel as bytes, so the workers need no disk in common with us."""
    waiting = deque(orders)
    running: dict[Future[Product], int] = {}
    orphans = {}
    try:
        while waiting or running:
            while waiting and len(running) < IN_FLIGHT:
                number = waiting.popleft()
                try:
                    running[executor.submit(work, _portable(orders[number]), unwatched)] = number
                except InputError as error:
                    yield number, Product(errors=[error])
                except BrokenExecutor:
                    orphans[number] = orders[number]
            for future in wait_for_futures(running, return_when=FIRST_COMPLETED).done:
                number = running.pop(future)
                try:
                    product = future.result()
                except BrokenExecutor:
                    orphans[number] = orders[number]
                    continue
                except Exception as error:
                    product = _lost(f"its worker failed: {error!r}")
                yield number, product
    finally:
        for future in running:
            future.cancel()
    # One death breaks a whole pool, and it does not say which picture was to blame.
    yield from by_processes(work, orphans, jobs)


def _portable(order: Order) -> Order:
    if not isinstance(order.source, Path):
        return order
    try:
        return order._replace(source=order.source.read_bytes())
    except OSError as error:
        raise unreadable(error) from error


def _lost(why: str) -> Product:
    return Product(errors=[DepixelError(why)])
