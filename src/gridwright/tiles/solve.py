"""The public searches: `fill`, `sample`, `samples` and `count`."""

import dataclasses
import threading
from itertools import islice
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from gridwright.core import limits
from gridwright.core.arrays import Int64s, UInt8s, frozen
from gridwright.core.budget import Budget, Resources, whole_number
from gridwright.core.errors import InputError, Interrupted, notes, one_of
from gridwright.core.results import Status
from gridwright.tiles.answers import Answer, Count, check_answer
from gridwright.tiles.names import NAMES
from gridwright.tiles.rules import HOLE, Problem
from gridwright.tiles.worlds import derived_seed, share

if TYPE_CHECKING:
    from gridwright.tiles.record import Record

METHODS = ("auto", "sweep", "carving", "strips", "cpsat", "repair", "climb")
SAMPLE_METHODS = ("auto", "sweep", "strips")
TREES = ("annealed", "partition")
TIME_LIMIT = 10.0

CARVING_MODULES = ("carving.trees", "carving.merges")  # Slow to compile, so they wait until a mask needs them.

_KERNEL_MODULES = (
    "board",
    "sweep.tables",
    "sweep.steps",
    "sweep.paths",
    "sweep.diagram",
    "windows.revise",
    "windows.prices",
    "repair",
)
_TINY_CELLS, _TINY_WIDTH = 256, 12
_FINISHING_SECONDS_PER_CELL = 3e-7  # Checking the fill.
_MOST_SAMPLES = 100_000
_MOST_SAMPLED_CELLS = 10**9
_DENSITY_TOLERANCE = 0.03

_ready = threading.Event()


def prepare(budget: Budget, *more: str) -> None:
    """Import the methods and make their kernels ready, and those of `more` modules, off the clock."""
    with budget.preparing():
        from gridwright.core.kernel import load_kernels

        modules = (*_KERNEL_MODULES, *more, "sampling", "counting", "cures")
        load_kernels(budget, *(f"gridwright.tiles.{module}" for module in modules))
        if not _ready.is_set():
            _rehearse()
            _ready.set()


def _rehearse() -> None:
    """Numba and NumPy finish loading a function at its first call, which takes longer than a small problem."""
    from gridwright.tiles.record import Record
    from gridwright.tiles.strategy import maximise

    for tiles in ("ends cross", "ends"):
        problem = Problem("3x3", tiles)
        record = Record(problem, Budget(), problem._tile_scores)
        maximise(record, "auto", derived_seed(0), None)
        if record.best is None:
            _without_a_fill(record, "auto", 0, {})
        else:
            _answer(record, record.best, "auto", status=Status.OPTIMAL, bound=record.bound)


def fill(
    problem: Problem,
    *,
    method: str = "auto",
    tree: str = "annealed",
    time_limit: float | None = TIME_LIMIT,
    effort: int | None = None,
    seed: int = 0,
    **resources: Unpack[Resources],
) -> Answer:
    """The fill with the highest score that can be found, and a bound on any other; or the reason why there is none.

    Parameters
    ----------
    method
        `auto`, `sweep`, `carving`, `strips`, `cpsat`, `repair` or `climb`.
    tree
        For `carving`: `annealed`, or the plain binary `partition`.
    time_limit
        Seconds, or None to go on until there is a proof, which for a large mask is never.
    effort
        The most passes over the mask. With a `time_limit` of None, the answer is then the same on every machine.
    seed
        It picks among equally good fills.
    memory_limit, workers, progress, stop
        As in `help(gridwright)`.

    Raises
    ------
    InputError
        If the method does not take the problem's rules.
    LimitError
        If a method other than `auto` was chosen and does not fit the mask or the memory.
    Interrupted
        On Ctrl-C. Its `result` is the best answer so far.

    Examples
    --------
    >>> answer = fill(Problem("2x4", "straights corners", connected=True))
    >>> answer.status.value, answer.value, answer.grid[0]
    ('optimal', 16, ['ES', 'EW', 'EW', 'SW'])
    >>> fill(Problem("1x3", "E W")).cures
    ('-', 'EW')
    """
    method, tree = one_of(method, METHODS, "method"), one_of(tree, TREES, "tree")
    seed, effort = _checked(problem, seed, effort)
    budget = Budget(time_limit, **resources)

    def search() -> Answer:
        record = _record_of(problem, budget, problem._tile_scores)
        from gridwright.tiles.strategy import maximise

        findings = maximise(record, method, derived_seed(seed), effort, annealed=tree == "annealed")
        if effort and not record.finished and method not in ("repair", "climb"):
            notes.info(f"The effort of {effort:,} ended the search. To go further, raise it.")
            findings["_out_of_effort"] = True
        if record.best is None:
            return _without_a_fill(record, method, seed, findings)
        findings.pop("reason", None)
        status = Status.OPTIMAL if record.proven else Status.FEASIBLE
        return _answer(record, record.best, method, status=status, bound=record.bound, art_seed=seed, **findings)

    is_instant = method in ("auto", "sweep") and _ready.is_set() and _is_tiny(problem) and not budget.memory_was_given
    return search() if is_instant else budget.run(search)


def sample(
    problem: Problem,
    *,
    density: float | None = None,
    method: str = "auto",
    time_limit: float | None = TIME_LIMIT,
    effort: int | None = None,
    seed: int = 0,
    **resources: Unpack[Resources],
) -> Answer:
    """A random fill, as likely as the product of its tiles' weights; or the reason why there is none.

    The answer's `exact` says whether that holds exactly. If the mask is too wide for it, the fill is legal and
    follows the weights, but need not have exactly that distribution.

    Parameters
    ----------
    density
        The share of the cells that should not be empty. A note says so if it cannot be reached.
    method
        `auto`, `sweep` (exact, or an error) or `strips` (never exact).
    effort
        The number of passes that resample a wide mask.
    time_limit, seed, memory_limit, workers, progress, stop
        As for `fill`.

    Raises
    ------
    InputError
        If every fill needs a tile of weight 0.
    Interrupted
        On Ctrl-C. Its `result` is the sample as it stands.

    Examples
    --------
    >>> level = sample(Problem("40x40", "roads", connected=True), density=0.4, seed=7)
    >>> level.status.value, round(level.density, 1), level.exact
    ('feasible', 0.4, False)
    """
    options: Any = {"density": density, "method": method, "time_limit": time_limit, "effort": effort, "seed": seed}
    try:
        return samples(problem, 1, **options, **resources)[0]
    except Interrupted as interruption:
        raise Interrupted(interruption.result[0]) from None  # type: ignore[index]


def samples(
    problem: Problem,
    count: int,
    *,
    density: float | None = None,
    method: str = "auto",
    time_limit: float | None = TIME_LIMIT,
    effort: int | None = None,
    seed: int = 0,
    **resources: Unpack[Resources],
) -> list[Answer]:
    """So many independent samples, of which the first is `sample`'s. They share their tables and the time limit.

    There are fewer if the time ends, and only one answer if it has no fill.

    >>> [answer.value for answer in samples(Problem("2x3", "ends"), 3)]
    [6, 6, 6]
    """
    method, (seed, effort) = one_of(method, SAMPLE_METHODS, "method"), _checked(problem, seed, effort)
    density = None if density is None else share(density, "the density")
    limits.require_within(whole_number(count, "the number of samples", 1), _MOST_SAMPLES, "samples")
    limits.require_within(count * problem.mask.size, _MOST_SAMPLED_CELLS, "cells in all the samples")
    weights = np.array([problem.weights.get(name, 0.0) for name in NAMES])
    wanted = sum(1 << tile for tile in np.flatnonzero(weights).tolist())
    budget = Budget(time_limit, **resources)

    def search() -> list[Answer]:
        record = _record_of(problem, budget, np.zeros(len(NAMES), np.int64), wanted)
        from gridwright.tiles import sampling

        # Only a pin can lay a tile of weight 0. The ports count in the seed so that neighbouring chunks differ.
        chances, stream = np.where(weights > 0, weights, weights.max() or 1), derived_seed(seed, problem.ports)
        answers: list[Answer] = []
        for tiles, exact in islice(sampling.samples(record, chances, density, method, stream, effort), count):
            answers.append(
                _answer(record, tiles, method, status=Status.FEASIBLE, bound=None, art_seed=seed, exact=exact)
            )
            if budget.spent:
                if not exact:
                    notes.info("The time ran out, so the last sample was resampled less than usual.")
                break
        if density is not None:
            _note_density(answers, density, problem.cells)
        return _with_own_seconds(answers) or [_why_no_sample(record, method, seed, effort)]

    return budget.run(search)


def count(problem: Problem, *, time_limit: float | None = TIME_LIMIT, **resources: Unpack[Resources]) -> Count:
    """The number of legal fills. Scores and weights play no part.

    Raises
    ------
    LimitError
        If the mask is too wide for the tables to fit in the memory.

    Examples
    --------
    >>> count(Problem("8x8", "ends")).count
    12988816
    """
    _checked(problem, 0, None)
    budget = Budget(time_limit, **resources)

    def search() -> Count:
        record = _record_of(problem, budget, np.zeros(len(NAMES), np.int64))
        from gridwright.tiles.counting import count_fills
        from gridwright.tiles.sweep.exact import OutOfTimeError

        try:
            number, complete = count_fills(record), True
        except OutOfTimeError:
            number, complete = int(record.best is not None), False
        return Count(problem=problem, count=number, method="sweep", complete=complete, seconds=budget.seconds)

    return budget.run(search)


def _checked(problem: object, seed: int, effort: int | None) -> tuple[int, int | None]:
    if not isinstance(problem, Problem):
        raise InputError(f"expected a tiles.Problem, not a {type(problem).__name__}")
    return whole_number(seed, "the seed", 0), None if effort is None else whole_number(effort, "the effort", 1)


def _is_tiny(problem: Problem) -> bool:
    """Whether one sweep settles it in about the time that it takes to start a thread and keep watch."""
    has_rules = problem.connected or problem.limits or problem.wrap != "none"
    return not has_rules and problem.mask.size <= _TINY_CELLS and min(problem.mask.shape) <= _TINY_WIDTH


def _record_of(problem: Problem, budget: Budget, scores: Int64s, allowed: int | None = None) -> "Record":
    if not _ready.is_set():
        prepare(budget)
    from gridwright.tiles.record import BYTES_PER_CELL, Record

    budget.require_memory(BYTES_PER_CELL * problem.mask.size, "a mask of this size")
    budget.hold_back(problem.mask.size * _FINISHING_SECONDS_PER_CELL)
    return Record(problem, budget, scores, allowed)


def _method_of(record: "Record", asked: str) -> str:
    return asked if asked != "auto" else "+".join(record.methods) or "propagation"


def _answer(record: "Record", tiles: UInt8s, method: str, **claims: Any) -> Answer:
    """The checked answer that has these tiles."""
    problem = record.problem
    solution = np.where(problem.mask, tiles.reshape(problem.mask.shape).view(np.int8), np.int8(HOLE))
    value = int(record.counts_of(tiles)[0] @ problem._tile_scores)
    method = _method_of(record, method)
    answer = Answer(problem=problem, value=value, solution=frozen(solution), method=method, seconds=0.0, **claims)
    check_answer(answer)
    return dataclasses.replace(answer, seconds=record.budget.seconds)


def _without_a_fill(record: "Record", method: str, seed: int, findings: dict[str, Any]) -> Answer:
    from gridwright.tiles.cures import cures

    claims = {"status": Status.UNKNOWN, "bound": record.bound, "method": _method_of(record, method), **findings}
    if record.reason:
        tiles, complete = cures(record, derived_seed(seed))
        advice = f"; adding the tile {' or '.join(tiles)} would cure it" if tiles else ""
        advice += (", and no other would" if tiles else "; no single added tile would cure it") * complete
        claims |= {"status": Status.INFEASIBLE, "bound": None, "reason": record.reason + advice, "cures": tiles}
    return Answer(problem=record.problem, value=None, solution=None, seconds=record.budget.seconds, **claims)


def _why_no_sample(record: "Record", method: str, seed: int, effort: int | None) -> Answer:
    """The sampler left out the tiles of weight 0, so its proof that there is no fill may not hold for the problem."""
    from gridwright.tiles.record import Record
    from gridwright.tiles.strategy import maximise

    if record.reason and not all(record.problem.weights.values()):
        cause, record = record.reason, Record(record.problem, record.budget, record.scores)
        record.any_fill_will_do = True
        maximise(record, "auto", derived_seed(seed), effort)
        if record.reason is None:
            raise InputError(f"there is no fill without the tiles of weight 0: {cause}")
    return _without_a_fill(record, method, seed, {"bound": None})


def _with_own_seconds(answers: list[Answer]) -> list[Answer]:
    """Each answer with the time since the one before it."""
    starts = [0.0, *(answer.seconds for answer in answers)]
    return [dataclasses.replace(answer, seconds=answer.seconds - starts[index]) for index, answer in enumerate(answers)]


def _note_density(answers: list[Answer], wanted: float, cells: int) -> None:
    farthest = max((answer.density or 0 for answer in answers), key=lambda found: abs(found - wanted), default=wanted)
    if abs(farthest - wanted) > max(_DENSITY_TOLERANCE, 1 / cells):
        notes.warning(f"A density of {wanted:g} was not reached: the nearest found is {farthest:.2f}.")
