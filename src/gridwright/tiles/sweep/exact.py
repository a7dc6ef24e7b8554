"""The sweep's three questions: the best fill, the number of fills, and a fill drawn by its weight."""

import math
from collections.abc import Iterator
from itertools import count, islice, pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridwright.core.arrays import Floats, Int64s, UInt8s
from gridwright.core.budget import Budget
from gridwright.core.threads import run_slices
from gridwright.tiles.sweep import tables
from gridwright.tiles.sweep.steps import FORBIDDEN, Steps
from gridwright.tiles.sweep.tables import NARROW_CAP, WIDE_CAP, Layout

_KEPT_ENTRIES = 2**22  # Beyond this, only some tables are kept, and the others are made again when they are needed.
_MODULUS_BITS = 49


class OutOfTimeError(Exception):
    """The budget ended before an exact method did."""


class Costs(NamedTuple):
    """What each tile, a wire and a forbidden pattern cost. A `unit` of cost is lost from the `top` score."""

    of: NDArray[Any]
    top: int
    unit: int

    @property
    def cap(self) -> int:
        return int(self.of[FORBIDDEN])


def costs_for(scores: Int64s, cells: int) -> Costs:
    """Costs in the narrowest type in which no fill of so many cells can reach the cap."""
    top, unit = int(scores.max()), int(np.gcd.reduce(scores - scores[0])) or 1
    costs = ((top - scores) // unit).tolist()
    kind, cap = (np.uint16, NARROW_CAP) if max(costs) * cells < NARROW_CAP else (np.int64, WIDE_CAP)
    return Costs(np.array([*costs, 0, cap], kind), top, unit)


def memory_of(work: float, cells: int, scores: Int64s) -> int:
    """About how many bytes `best_fill` needs for a region."""
    return int(costs_for(scores, cells).of.itemsize * (3 * work / math.sqrt(cells) + 32 * cells))


def best_fill(steps: Steps, scores: Int64s, dice: Int64s, budget: Budget) -> UInt8s | None:
    """The patterns of a fill with the highest score; None if there is no fill."""
    costs, whole = costs_for(scores, len(steps.free)), steps.layout()
    is_narrow = costs.of.dtype == np.uint16
    fill: Any = tables.fill_narrow if is_narrow else tables.fill_wide
    trace: Any = tables.trace_narrow if is_narrow else tables.trace_wide
    marks, rolling, kept = _with_checkpoints(whole)
    worths, patterns = costs.of[steps.tiles], np.empty(len(steps.free), np.uint8)
    entries = np.empty(max((layout.starts + layout.sizes).max() for layout in (rolling, kept)), costs.of.dtype)
    entries[kept.starts[-1]] = state = 0

    def work(layout: Layout, first: int, last: int) -> None:
        fill(layout, worths, entries, first, last, budget.flag)
        if budget.flag[0] or (len(marks) > 2 and budget.spent):
            raise OutOfTimeError

    for first, last in reversed(list(pairwise(marks))):
        work(rolling if first else kept, first, last)
    if entries[kept.starts[0]] == costs.cap:
        return None
    for first, last in pairwise(marks):
        if first:
            work(kept, first + 1, last)
        state = trace(kept, worths, entries, first, last, state, patterns, dice)
    return patterns


def _with_checkpoints(whole: Layout) -> tuple[list[int], Layout, Layout]:
    """The steps that bound the segments, and two layouts in which the tables at those steps have places of their own.

    In the first the other tables take turns in two places; in the second, those of each segment stand side by side.
    """
    steps, total, largest = len(whole.free), int(whole.starts[-1]), int(whole.sizes.max())
    if total <= _KEPT_ENTRIES:
        return [0, steps], whole, whole
    segments = whole.starts // max(math.isqrt(total * largest), _KEPT_ENTRIES // 8)
    marks = np.union1d(np.flatnonzero(np.diff(segments, prepend=-1)), [steps])
    own = whole.sizes[marks].cumsum()
    rolling = own[-1] + np.arange(steps + 1) % 2 * largest
    kept = own[-1] + whole.starts - whole.starts[marks[np.searchsorted(marks, np.arange(steps + 1), "right") - 1]]
    rolling[marks] = kept[marks] = own - whole.sizes[marks]
    return marks.tolist(), whole._replace(starts=rolling), whole._replace(starts=kept)


def count_fills(steps: Steps, budget: Budget) -> int:
    """The number of fills, from its residues by enough coprime moduli."""
    layout, weights = steps.rolling_layout(), (steps.tiles != FORBIDDEN).astype(np.float64)
    size = 2 * int(layout.sizes.max())
    budget.require_memory(8 * size * budget.workers, "counting these fills")
    # No step has more ways on than its most choices for any one north and west.
    ways = weights.reshape(-1, 2, 4, 2).sum(axis=2).max(axis=(1, 2)).clip(1)
    moduli = list(islice(_coprimes(), int(np.log2(ways).sum() + 1) // _MODULUS_BITS + 1))

    def residue(index: int, _: int) -> int:
        entries = np.empty(size)
        entries[layout.starts[-1]] = 1
        tables.fill_weights(layout, weights, entries, float(moduli[index]), budget.flag)
        return 0 if budget.flag[0] else int(entries[0])

    residues = run_slices(residue, len(moduli), 1, budget)
    if residues is None or budget.flag[0]:
        raise OutOfTimeError
    total, product = 0, 1
    for modulus, rest in zip(moduli, residues, strict=True):
        total += product * ((rest - total) * pow(product % modulus, -1, modulus) % modulus)
        product *= modulus
    return total


def _coprimes() -> Iterator[int]:
    product = 1
    for number in count(2**_MODULUS_BITS + 1, 2):
        if math.gcd(product % number, number) == 1:
            product *= number
            yield number


class Weighing:
    """The tables from which fills are drawn, each in proportion to the product of its tiles' weights."""

    def __init__(self, steps: Steps) -> None:
        self.steps, self._layout = steps, steps.layout()
        self._entries = np.ones(self._layout.starts[-1] + 1)

    def weigh(self, weights: Floats, budget: Budget) -> None:
        self._weights = np.array([*weights / weights.max(), 1, 0])[self.steps.tiles]
        tables.fill_weights(self._layout, self._weights, self._entries, 0.0, budget.flag)
        if budget.flag[0]:
            raise OutOfTimeError

    def draw(self, dice: Int64s) -> UInt8s | None:
        """The patterns of a fill; None if there is none, or none whose weight a float can hold."""
        patterns = np.empty(len(self.steps.free), np.uint8)
        return patterns if tables.trace_weights(self._layout, self._weights, self._entries, patterns, dice) else None
