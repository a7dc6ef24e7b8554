"""Listing the layouts of the relaxation, each once however many labellings it has."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from gridwright.core.arrays import Int32s
from gridwright.towers.frontier.search import OutOfBudgetError, Search
from gridwright.towers.record import Record

_Nodes = frozenset[bytes]


class Layouts:
    """The layouts that score at least a target, by a walk that carries all the search nodes of each prefix.

    A tier that gains nothing is listed as 1, that is, as free. So ties among the lowest weights neither
    multiply the list nor hide from it a layout with the best score.
    """

    def __init__(self, search: Search, plots: Int32s, record: Record, target: int) -> None:
        self._search, self._plots, self._record = search, plots, record
        self._branches = lru_cache(maxsize=2**16)(self._find_branches)
        self._can_finish = lru_cache(maxsize=2**18)(self._try_to_finish)
        self._waiting = [(0, *branch) for branch in self._branches(frozenset([Search.root(target).tobytes()]))]

    def __iter__(self) -> Iterator[Int32s]:
        layout = np.ones(len(self._plots), np.int32)
        while self._waiting:
            step, tier, nodes = self._waiting.pop()
            layout[self._plots[step]] = tier
            if step + 1 < len(layout):
                self._waiting += [(step + 1, *branch) for branch in self._branches(nodes)]
            elif self._record.budget.spent:
                raise OutOfBudgetError
            else:
                yield layout.copy()

    def skip_those_sharing(self, length: int) -> None:
        """Pass over every layout whose first `length` tiers, in sweep order, are those of the last one."""
        self._waiting = [entry for entry in self._waiting if entry[0] < length]

    def _find_branches(self, nodes: _Nodes) -> list[tuple[int, _Nodes]]:
        """For each next tier, the nodes that it leads to and that can be finished."""
        children: dict[int, set[bytes]] = {}
        for node in nodes:
            if self._record.budget.spent:
                raise OutOfBudgetError
            for tier, child in self._search.children(np.frombuffer(node, np.int64)):
                if self._can_finish(child.tobytes()):
                    children.setdefault(tier if self._record.gains[tier] else 1, set()).add(child.tobytes())
        return [(tier, frozenset(children[tier])) for tier in sorted(children)]

    def _try_to_finish(self, node: bytes) -> bool:
        return self._search.finish(np.frombuffer(node, np.int64)) is not None
