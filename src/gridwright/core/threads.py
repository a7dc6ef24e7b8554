"""Work on local threads that never leaves the process, and so need not be tasks."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

from gridwright.core.budget import Budget

T = TypeVar("T")

_POLL_SECONDS = 0.02


def run_slices(function: Callable[[int, int], T], count: int, size: int, budget: Budget) -> list[T] | None:
    """`function(start, stop)` for each slice of `range(count)`, on local threads; None if the budget ends."""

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
