"""The memory that a city takes whatever the method: its graph, its plan, and the checking of that plan.

The figures are peaks measured on grids and graphs of up to a million plots, with the JSON written.
"""

from gridwright.core.budget import Budget

_BYTES_PER_PLOT, _BYTES_PER_EDGE = 60, 200
_RUN_SHARE = 0.25  # What each further annealing run under way adds.
_NEGLIGIBLE = 2**24  # Far less than Python itself takes.


def make_room(budget: Budget, plots: int, edges: int) -> None:
    """Refuse a city that does not fit the budget's memory, and drop the workers whose runs would not."""
    needed = plots * _BYTES_PER_PLOT + edges * _BYTES_PER_EDGE
    if needed > _NEGLIGIBLE:
        budget.require_memory(needed, f"a city of {plots:,} plots")
        budget.workers = min(budget.workers, 1 + int((budget.memory / needed - 1) / _RUN_SHARE))
