"""The public searches: `solve` and `build`."""

import dataclasses
from collections.abc import Sequence
from typing import Any, Unpack

import numpy as np

from gridwright.core.budget import Budget, Resources, whole_number
from gridwright.core.errors import InputError, one_of
from gridwright.core.results import Status
from gridwright.towers.answers import Answer, Construction, check_answer
from gridwright.towers.footprint import make_room
from gridwright.towers.formats import city_document
from gridwright.towers.rules import City, check

METHODS = ("auto", "exhaustive", "frontier", "anneal", "cpsat")
TIME_LIMIT = 60.0

_KERNEL_MODULES = (
    "ceilings",
    "plans",
    "unbuild",
    "exhaustive",
    "fewest.states",
    "frontier.outlook",
    "frontier.search",
    "annealing.walk",
)
_FINISHING_SECONDS_PER_EDGE = 5e-6  # Turning the last draft into a plan, and trimming, checking and writing it.


def prepare(budget: Budget) -> None:
    """Import the methods and make their kernels ready, off the clock."""
    with budget.preparing():
        from gridwright.core.kernel import load_kernels

        load_kernels(budget, *(f"gridwright.towers.{module}" for module in (*_KERNEL_MODULES, "strategy")))


def solve(
    city: City,
    *,
    fewest_moves: bool = False,
    method: str = "auto",
    time_limit: float | None = TIME_LIMIT,
    seed: int = 0,
    **resources: Unpack[Resources],
) -> Answer:
    """The most valuable layout that can be found, the moves that build it, and a bound on any other.

    Parameters
    ----------
    fewest_moves
        Also look for the shortest plan with that value. The answer is then optimal only if both are proven.
    method
        `auto`, `exhaustive`, `frontier`, `anneal` or `cpsat`.
    time_limit
        Seconds, or None to go on until there is a proof, which for a large city is never.
    seed
        The same seed gives the same answer whenever the time limit does not end the search.
    memory_limit, workers, executor, checkpoint, progress, stop
        As in `help(gridwright)`. The tasks are the annealing runs.

    Raises
    ------
    LimitError
        If the city does not fit the memory, or a method other than `auto` does not fit the city or the memory.
    Interrupted
        On Ctrl-C. Its `result` is the best answer so far.

    Examples
    --------
    >>> answer = solve(City.grid(3, 3), fewest_moves=True)
    >>> answer.status.value, answer.value, len(answer.solution.moves)
    ('optimal', 27, 10)

    Notes
    -----
    Which of several best layouts is returned may change between releases.
    """
    _require_city(city)
    method, seed = one_of(method, METHODS, "method"), whole_number(seed, "the seed", 0)
    budget = Budget(
        time_limit, lambda: {"command": "towers solve", "problem": city_document(city), "seed": seed}, **resources
    )
    make_room(budget, city.plots, len(city.edges))

    def search() -> Answer:
        prepare(budget)
        from gridwright.towers.record import Record
        from gridwright.towers.strategy import maximise

        budget.hold_back(len(city.edges) * _FINISHING_SECONDS_PER_EDGE)
        record = Record(city, budget)
        used = maximise(record, method, seed, fewest_moves=fewest_moves)
        budget.report("checking")
        settled = record.proven and (not fewest_moves or record.fewest_moves == len(record.plan.moves))
        answer = Answer(
            problem=city,
            status=Status.OPTIMAL if settled else Status.FEASIBLE,
            value=record.value_of(record.score),
            bound=record.value_of(record.bound),
            moves_bound=record.fewest_moves if fewest_moves else None,
            solution=record.plan,
            method=used,
            seconds=0.0,
        )
        check_answer(answer)
        return dataclasses.replace(answer, seconds=budget.seconds)

    return budget.run(search)


def build(
    city: City,
    layout: Sequence[int] | Sequence[Sequence[int]] | np.ndarray[Any, Any],
    *,
    time_limit: float | None = TIME_LIMIT,
    **resources: Unpack[Resources],
) -> Construction:
    """Whether `layout` can be built in `city`, and how. The plan has no useless move, but need not be shortest.

    `layout` has a tier per plot, or for a grid a tier per cell, where those at holes are ignored.

    Raises
    ------
    InputError
        If the layout does not have a tier of at least 1 for each plot.

    Examples
    --------
    >>> build(City.grid(1, 3), [2, 3, 1]).solution.moves.tolist()
    [[0, 2], [1, 3]]
    >>> build(City.grid(1, 3), [2, 3, 2]).reason
    'no plot is left at tier 1, and the last move needs a 1 beside it'
    """
    _require_city(city)
    tiers, budget = city._layout_from(layout), Budget(time_limit, **resources)
    make_room(budget, city.plots, len(city.edges))

    def search() -> Construction:
        prepare(budget)
        from gridwright.towers.buildable import plan_or_reason

        plan, reason = plan_or_reason(city, tiers, budget)
        if plan:
            check(city, plan)
        complete = bool(plan or reason)
        return Construction(
            problem=city, layout=tiers, solution=plan, reason=reason, complete=complete, seconds=budget.seconds
        )

    return budget.run(search)


def _require_city(city: object) -> None:
    if not isinstance(city, City):
        raise InputError(f"expected a City, not a {type(city).__name__}: see City.grid, from_mask and from_graph")
