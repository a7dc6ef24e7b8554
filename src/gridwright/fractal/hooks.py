"""What the commands that serve every family need from this one; see `gridwright.families.Hooks`."""

import math

from gridwright.core.budget import Budget
from gridwright.core.documents import Document
from gridwright.core.errors import IllegalSolutionError, one_of
from gridwright.core.results import Result
from gridwright.fractal.answers import Cell, Stats, cell_from_document, stats, stats_from_document
from gridwright.fractal.formats import read
from gridwright.fractal.integers import brief
from gridwright.fractal.picture import Picture, picture_from_document, render

_READERS = {Picture.kind: picture_from_document, Stats.kind: stats_from_document, Cell.kind: cell_from_document}


def load(document: Document) -> Result:
    return _READERS[one_of(document.get("kind", ""), _READERS, "kind of fractal result")](document)


def verify(result: Result) -> str | None:
    if isinstance(result, Cell) and result._value is not None:
        value = 1
        for _, _, entry in result.factors:
            value = value * entry if result.problem.mod is None else value * entry % result.problem.mod
        if result.value != (value := 0 if result.problem.mod == 1 else value):
            raise IllegalSolutionError(f"the cell's value is {brief(value)}, not {brief(result.value)}")
        return f"{result.problem}: the cell's entries multiply to {brief(value)}"
    if not isinstance(result, Stats) or (result.filled is None and result.histogram is None):
        return None
    again = stats(result.problem, window=result.window, histogram=result.histogram is not None, time_limit=None)
    for name in ("filled", "histogram"):
        if getattr(result, name) not in (None, getattr(again, name)):
            raise IllegalSolutionError(f"counting again does not give its `{name}`")
    claimed, dimension = (-1 if each.dimension is None else each.dimension for each in (result, again))
    if not math.isclose(claimed, dimension):
        raise IllegalSolutionError(f"the dimension is {again.dimension}, not {result.dimension}")
    return f"{result.problem}: counting again gives the same figures"


def warm(budget: Budget) -> None:
    """This family has no kernels and no stored tables."""


def demo() -> tuple[str, Picture]:
    return "fractal render mosaic --depth 3 --mod 7 --scale 5", render(read("mosaic", depth=3, mod=7), scale=5)
