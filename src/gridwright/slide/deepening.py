"""IDA*: raising the bound one iteration at a time, with the best heuristic that is worth its price."""

import math
from collections.abc import Callable
from contextlib import closing

import numpy as np

from gridwright.core.budget import Budget
from gridwright.core.dispatch import run_tasks
from gridwright.core.tasks import Stop, Task
from gridwright.slide import depth_first
from gridwright.slide.estimates import estimate, guide_for
from gridwright.slide.patterns import search
from gridwright.slide.patterns.groups import Partition, partitions_for
from gridwright.slide.patterns.index import ENTRIES, look_up
from gridwright.slide.patterns.store import is_ready, tables_for
from gridwright.slide.record import MOST_SPLITS, Record, Search

_NODES_IN_A_TASK = 1_500_000
_NODES_PER_SECOND = 8e6
_GROWTH = 7.0
"""The usual ratio of an iteration's nodes to those of the last."""
_NODES_BEFORE_SMALL_TABLES = 1_000_000
_EASY_BOUND = 28
_OVERRUN = 4
_LEAST_PATIENCE_SECONDS = 0.002
_TABLE_GAIN = 10
"""About how many times fewer nodes the next better tables need, at the least."""


class Deepening:
    """One position's iterations. With `heuristic` None it takes up tables as they come to repay their cost."""

    def __init__(self, record: Record, heuristic: str | None, *, builds_large: bool) -> None:
        self.record = record
        self.partition: Partition | None = None
        self.heuristic = heuristic or "linear-conflict"
        self.next_nodes, self._last_nodes, self._growth = 1.0, 0, _GROWTH
        position, memory = record.position, record.budget.memory
        record.raise_bound(estimate(guide_for(position, record.metric, self.heuristic), position.grid.ravel()))
        usable = heuristic in (None, "pdb") and record.metric == "single"
        self._better = [
            partition
            for partition in partitions_for(position.rows, position.cols, position.home) * usable
            if partition.memory <= memory and (builds_large or not partition.large or is_ready(partition))
        ]
        self._ready = next((partition for partition in reversed(self._better) if is_ready(partition)), None)
        if heuristic == "pdb":
            self._use(self._ready or self._better[0])
        elif self._ready and record.bound > _EASY_BOUND:
            self._use(self._ready)

    @property
    def next_seconds(self) -> float:
        """About how long the next iteration takes."""
        return (
            self.next_nodes
            / _NODES_PER_SECOND
            / min(self.record.budget.workers, 1 + self.next_nodes // _NODES_IN_A_TASK)
        )

    @property
    def seconds_to_prove(self) -> float:
        """About how long all the iterations take that lie below the best solution."""
        assert self.record.length is not None
        iterations = (self.record.length - self.record.bound) // self.record.stride
        return float(self.next_seconds * self._growth ** min(iterations - 1, 50))

    def run_while(self, worthwhile: Callable[[], bool], *, patient: bool = True) -> None:
        """Iterate while that is worthwhile. Unless `patient`, give up an iteration that far outlasts its forecast."""
        record = self.record
        while not record.proven and not record.budget.spent:
            self._reconsider_tables()
            if record.proven or not worthwhile():
                return
            budget = record.budget
            if not patient:
                seconds = min(budget.seconds_left, _OVERRUN * self.next_seconds + _LEAST_PATIENCE_SECONDS)
                budget = Budget(max(0, seconds), workers=budget.workers, executor=budget.executor)
                budget.flag = record.budget.flag
            self._iterate(budget)

    def _reconsider_tables(self) -> None:
        if not self._better:
            return
        partition = self._ready if self._ready in self._better else self._better[0]
        price = partition.cost if partition.large and not is_ready(partition) else _NODES_BEFORE_SMALL_TABLES
        # The search goes on for at least this iteration, and as a rule for another: unless that reaches the best.
        last = self.record.length is not None and self.record.bound + 2 >= self.record.length
        if self.next_nodes * (1 if last else self._growth) > price:
            self._use(partition)

    def _use(self, partition: Partition) -> None:
        position = self.record.position
        patterns = tables_for(partition, self.record.budget).patterns
        self.record.raise_bound(look_up(patterns, position.grid.ravel(), position.blank, np.empty(ENTRIES, np.int64)))
        self.partition, self.heuristic = partition, "pdb"
        self._better = self._better[self._better.index(partition) + 1 :]
        self.next_nodes, self._last_nodes = self.next_nodes / _TABLE_GAIN, 0

    def _iterate(self, budget: Budget) -> None:
        record, bound = self.record, self.record.bound
        record.heuristic = f"pdb {self.partition.label}" if self.partition else self.heuristic
        record.peak_states = max(record.peak_states, bound + 1)
        function: Callable[..., Search] = search.search_share if self.partition else depth_first.search_share
        arguments = record.position, self.partition or (record.metric, self.heuristic), bound
        splits = min(MOST_SPLITS, math.ceil(math.log2(max(1, self.next_nodes / _NODES_IN_A_TASK))))
        before, finished = record.expanded, 0
        if not splits:  # Too little to hand out.
            stop = Stop(budget.seconds_left)
            stop.flag = budget.flag
            record.add(result := function(stop, *arguments, 0, 0), "ida")
            finished = result.finished
        else:
            tasks = (Task((bound, splits, share), function, (*arguments, share, splits)) for share in range(2**splits))
            with closing(run_tasks(tasks, budget)) as results:
                for _, result in results:
                    record.add(result, "ida")
                    finished += result.finished
                    record.budget.report(f"looking for {bound} moves: {finished / 2**splits:.0%}")
                    if record.proven:
                        break
        nodes = record.expanded - before
        if finished < 2**splits:
            self.next_nodes = max(self.next_nodes, nodes) * _OVERRUN
        elif not record.proven:
            record.raise_bound(bound + record.stride)
            if self._last_nodes > 1000:
                self._growth = min(max(nodes / self._last_nodes, 2), 20)
            self.next_nodes, self._last_nodes = nodes * self._growth, nodes
