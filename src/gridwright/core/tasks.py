"""Parallel work, as keyed tasks given to a `concurrent.futures.Executor`.

A task is a module-level function and plain arguments, so it can be sent to another process. It must be
repeatable (the same arguments give the same result) and bounded (it ends by itself). Results come back in
the order of the tasks, whichever finishes first, so that every executor and worker count agrees.
"""

import time
from collections import deque
from collections.abc import Callable, Generator, Hashable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from itertools import islice
from typing import Any, Generic, TypeVar

import numpy as np

from gridwright.core.budget import Budget

T = TypeVar("T")

_POLL_SECONDS = 0.02
_GRACE_SECONDS = 0.15


class Stop:
    """A task's signal to return early with what it has.

    Threads share the flag with their caller. A copy sent to another process cannot, so it also carries the
    time that was left.
    """

    def __init__(self, seconds: float) -> None:
        self.flag = np.zeros(1, np.uint8)
        self._deadline = time.perf_counter() + seconds

    @property
    def seconds_left(self) -> float:
        return 0.0 if self.flag[0] else self._deadline - time.perf_counter()

    @property
    def spent(self) -> bool:
        return self.seconds_left <= 0

    def __reduce__(self) -> tuple[type["Stop"], tuple[float]]:
        return Stop, (self.seconds_left,)


@dataclass(frozen=True)
class Task(Generic[T]):
    """The call `function(stop, *arguments)`, named by a key that is unique within its run."""

    key: Hashable
    function: Callable[..., T]
    arguments: tuple[Any, ...]


def run_tasks(tasks: Iterable[Task[T]], budget: Budget) -> Generator[tuple[Hashable, T], None, None]:
    """Each task's key and result, in order. `tasks` is read lazily and may be endless.

    When the budget is spent no task starts, and those under way give what they have. Closing the generator
    stops them.
    """
    executor = budget.executor or ThreadPoolExecutor(budget.workers, "gridwright-task")
    waiting = iter(tasks)
    running: deque[tuple[Hashable, Stop, Future[T]]] = deque()

    def stop_all() -> None:
        for _, stop, future in running:
            stop.flag[0] = 1
            future.cancel()

    try:
        while True:
            for task in islice(waiting, 0 if budget.spent else 2 * budget.workers - len(running)):
                stop = Stop(budget.seconds_left)
                running.append((task.key, stop, executor.submit(task.function, stop, *task.arguments)))
            if not running:
                return
            key, _, future = running[0]
            while not budget.spent and not future.done():
                wait([future], _POLL_SECONDS)
            if budget.spent:
                stop_all()
                # Our own threads see the flag; a worker elsewhere may not, and is not waited for.
                started = [future for _, _, future in running if not future.cancelled()]
                done = wait(started, _GRACE_SECONDS if budget.executor else None).done
                yield from ((key, future.result()) for key, _, future in running if future in done)
                return
            running.popleft()
            yield key, future.result()
    finally:
        stop_all()
        if executor is not budget.executor:
            executor.shutdown()


def run_slices(function: Callable[[int, int], T], count: int, size: int, budget: Budget) -> list[T] | None:
    """`function(start, stop)` for each slice of `range(count)`, on local threads; None if the budget ends.

    This is for fine-grained work on shared arrays, which never leaves the process.
    """

    def run(start: int) -> list[T]:
        return [] if budget.spent else [function(start, min(start + size, count))]

    starts = range(0, count, size)
    if len(starts) == 1 or budget.workers == 1:
        results = list(map(run, starts))
    else:
        with ThreadPoolExecutor(budget.workers, "gridwright-slice") as threads:
            results = list(threads.map(run, starts))
    return [result[0] for result in results] if all(results) else None


def run_stoppable(work: Callable[[], T], stop: Callable[[], object], budget: Budget) -> T:
    """The result of `work`, a call into a library's solver, which `stop` ends once the budget is spent."""
    with ThreadPoolExecutor(1, "gridwright-solver") as thread:
        result = thread.submit(work)
        while not wait([result], _POLL_SECONDS).done:
            if budget.spent:
                stop()
    return result.result()
