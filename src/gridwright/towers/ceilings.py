"""The highest tier that each plot could ever have, judging by its neighbours alone.

A build of tier s needs s - 1 different neighbours that have reached tiers 1, 2, ... s - 1. Starting from all
1s and raising each ceiling as far as that allows gives, by induction over the moves, a limit for every plan.
"""

import numpy as np

from gridwright.core.arrays import Int32s
from gridwright.core.kernel import kernel
from gridwright.towers.rules import City, Graph


def ceilings_of(city: City) -> Int32s:
    """A tier per plot that no plan exceeds."""
    ceilings = np.ones(city.plots, np.int32)
    _raise_ceilings(city._graph, city.tiers, ceilings)
    return ceilings


@kernel
def _raise_ceilings(graph: Graph, tiers: int, ceilings: Int32s) -> None:
    # After round `tier`, a plot's ceiling is its true one or `tier`, whichever is less.
    for tier in range(2, tiers + 1):
        raised = False
        for plot in range(len(ceilings)):
            if ceilings[plot] != tier - 1:
                continue
            enough = True
            for needed in range(tier - 1, 0, -1):
                able = 0
                for slot in range(graph.starts[plot], graph.starts[plot + 1]):
                    able += ceilings[graph.neighbours[slot]] >= needed
                enough &= able >= tier - needed
            if enough:
                ceilings[plot] = tier
                raised = True
        if not raised:
            return
