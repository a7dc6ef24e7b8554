"""The tally bound, for any city: count what towers need against what the edges can supply.

Plots of one degree and ceiling form a class. For each class and tier the program chooses how many towers
there are, how many incoming edges they have, and how many of them find each lower tier on a later neighbour.
Each edge comes in to exactly one plot, and a tower can serve its tier only across its incoming edges.
"""

from collections import Counter
from collections.abc import Hashable
from typing import NamedTuple

import numpy as np

from gridwright.towers.bounds.linear import PRICE_SCALE, Program
from gridwright.towers.record import Record

_MOST_AMOUNTS = 20_000


class Tally(NamedTuple):
    """The bound on the score, and how much of it is lost because some plot must stay a 1."""

    bound: int
    cost_of_a_one: float


def tally(record: Record) -> Tally:
    """The tally bound; for a city with too many classes and tiers, only the bound already known."""
    degrees = np.diff(record.city._graph.starts).astype(np.int64)
    keys, counts = np.unique((degrees * (record.top + 1) + record.ceilings)[degrees > 0], return_counts=True)
    classes = [(*divmod(key, record.top + 1), count) for key, count in zip(keys.tolist(), counts.tolist(), strict=True)]
    if not 0 < sum(ceiling**2 // 2 for _, ceiling, _ in classes) <= _MOST_AMOUNTS:
        return Tally(record.bound, 0.0)
    program = Program(limits={"ones": -1, "edges": len(record.city.edges)})
    add_towers = _add_towers if record.city.demolition else _add_standing_towers
    for degree, ceiling, count in classes:
        plots = ("plots", degree, ceiling)
        program.limits[plots] = count
        for tier in range(1, ceiling + 1):
            add_towers(program, plots, count, degree, tier, int(record.gains[tier]))
    prices = program.prices(record.budget.seconds_left)
    return Tally(program.bound(prices), prices["ones"] / PRICE_SCALE)


def _add_towers(program: Program, plots: Hashable, count: int, degree: int, tier: int, gain: int) -> None:
    if tier == 1:
        program.add(0, count, {plots: 1, "ones": -1})
        return
    first, needs, room = (plots, tier, "first"), (plots, tier, "needs"), (plots, tier, "room")
    distinct = {lower: (plots, tier, lower) for lower in range(2, tier)}
    program.add(
        gain, count, {plots: 1, first: 1, needs: tier - 1, room: -degree, **dict.fromkeys(distinct.values(), -1)}
    )
    program.add(0, count * degree, {first: -1, needs: -1, room: 1, "edges": 1, ("served", tier): -1})
    for lower, once in distinct.items():
        program.add(0, count, {once: 1, needs: -1, room: 1, ("served", lower): 1})


def _add_standing_towers(program: Program, plots: Hashable, count: int, degree: int, tier: int, gain: int) -> None:
    """Without demolition a tower spends an edge on each lower tier, and can serve its own across the rest."""
    uses: Counter[Hashable] = Counter({("served", lower): 1 for lower in range(1, tier)})
    uses.update({plots: 1, "edges": tier - 1, ("served", tier): tier - 1 - degree, "ones": -(tier == 1)})
    program.add(gain, count, uses)
