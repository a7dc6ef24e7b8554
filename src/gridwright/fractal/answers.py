"""Statistics and single cells: finding them, showing them, and their JSON."""

import math
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, Unpack

import msgspec

from gridwright.core import results
from gridwright.core.budget import Budget, Resources
from gridwright.core.documents import Document, typed
from gridwright.core.errors import IllegalSolutionError, LimitError
from gridwright.core.results import Outcome
from gridwright.draw.drawable import Drawable
from gridwright.draw.scene import Frame, Label, Scene
from gridwright.fractal import counting
from gridwright.fractal.formats import Integer, parse_window, power_document, power_from_document, window_document
from gridwright.fractal.integers import brief, decimal, parse_integer
from gridwright.fractal.rules import Power, Window

if TYPE_CHECKING:
    from rich.text import Text

TIME_LIMIT = 60.0

_LISTED = 24  # Lines of a table that are shown unless all are asked for.
_BAR = 30


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Finding(results.Report, Drawable):
    """A result about a power. Unless it has a picture of its own, it is drawn as its lines of text."""

    family = "fractal"
    problem: Power

    @abstractmethod
    def _lines(self, *, steps: bool) -> list[str]:
        """The result in words; with `steps`, in full."""

    def _text(self, columns: int, *, steps: bool) -> "Text":
        from rich.text import Text

        return Text("\n".join(self._lines(steps=steps)))

    def _scene(self) -> Scene:
        lines = [line.replace("█", "|")[:120] for line in self._lines(steps=False)]
        labels = [Label(0.5, 1 + 0.8 * index, line, anchor="start") for index, line in enumerate(lines)]
        return Scene(1 + 0.28 * max(map(len, lines)), 1.2 + 0.8 * len(lines), labels, lines[0])

    def _frames(self) -> Iterator[Frame]:
        yield Frame(self._scene(), 1.0)

    def __repr__(self) -> str:
        return f"<fractal.{type(self).__name__}: {self._lines(steps=False)[0][:200]}>"


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Stats(Finding):
    """Exact counts over a window, which by default is the whole power.

    `histogram` maps each value to its number of cells; it is None if it was not asked for. If the time ended
    first, the result is not `complete`, and what was not reached is None. `dimension` is that of the whole
    fractal at infinite depth, or None where that is not self-similar.
    """

    kind = "stats"
    window: Window
    filled: int | None
    histogram: dict[int, int] | None
    dimension: float | None

    @property
    def rows(self) -> int:
        return self.window.height

    @property
    def cols(self) -> int:
        return self.window.width

    @property
    def filled_fraction(self) -> Fraction | None:
        """The share of the cells that are not 0."""
        return None if self.filled is None else Fraction(self.filled, self.rows * self.cols)

    @property
    def _outcome(self) -> Outcome:
        return Outcome.EMPTY if self.filled is None else Outcome.ANSWERED

    def _lines(self, *, steps: bool) -> list[str]:
        number, cells = decimal if steps else brief, self.rows * self.cols
        place = "" if (self.rows, self.cols) == self.problem.shape else "a window of "
        lines = [f"{self.problem}: {place}{number(self.rows)} x {number(self.cols)} cells"]
        if self.filled is not None:
            lines.append(f"Filled: {number(self.filled)} ({_percent(self.filled, cells)})")
        lines.append(f"Dimension: {'not defined' if self.dimension is None else f'{self.dimension:.6f}'}")
        if not self.histogram:
            return lines
        most, shown = max(self.histogram.values()), list(self.histogram.items())[: None if steps else _LISTED]
        table = [("value", "cells", "share", "")]
        table += [(number(v), number(n), _percent(n, cells), "█" * round(_BAR * n / most)) for v, n in shown]
        lines += ["", *_aligned(table)]
        if len(shown) < len(self.histogram):
            lines.append(f"... and {len(self.histogram) - len(shown):,} more values, which --full lists")
        return lines

    def _csv(self) -> str:
        counts = (self.histogram or {}).items()
        return "value,cells\n" + "".join(f"{decimal(value)},{decimal(count)}\n" for value, count in counts)

    def _document(self) -> Document:
        return self._envelope(
            problem=power_document(self.problem),
            window=window_document(self.window),
            rows=decimal(self.rows),
            cols=decimal(self.cols),
            filled=_decimal_or_none(self.filled),
            filled_fraction=None if self.filled is None else self.filled / (self.rows * self.cols),
            dimension=self.dimension,
            histogram=self.histogram and {decimal(value): decimal(count) for value, count in self.histogram.items()},
        )


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Cell(Finding):
    """One cell's value, and the entries whose product it is."""

    kind = "cell"
    row: int
    col: int
    _value: int | None

    @property
    def value(self) -> int:
        """The product. Asking for it raises a TimeoutError if the result is not `complete`."""
        if self._value is None:
            raise TimeoutError("the time limit ended before the cell's value was found")
        return self._value

    @property
    def _outcome(self) -> Outcome:
        return Outcome.EMPTY if self._value is None else Outcome.ANSWERED

    @property
    def factors(self) -> list[tuple[int, int, int]]:
        """For each level, coarsest first: the row's digit, the column's digit, and the entry that they pick."""
        matrices, row, col, found = self.problem._matrices, self.row, self.col, []
        for level in reversed(range(self.problem.depth)):
            matrix = matrices[level % len(matrices)]
            (row, row_digit), (col, col_digit) = divmod(row, len(matrix)), divmod(col, len(matrix[0]))
            found.append((row_digit, col_digit, matrix[row_digit][col_digit]))
        return found[::-1]

    def _lines(self, *, steps: bool) -> list[str]:
        value = "Not found in time" if self._value is None else decimal(self.value)
        if not steps:
            return [value]
        table = [tuple(map(decimal, (level, *factor))) for level, factor in enumerate(self.factors, start=1)]
        return [value, "", *_aligned([("level", "row", "column", "entry"), *table])]

    def _csv(self) -> str:
        return f"row,col,value\n{decimal(self.row)},{decimal(self.col)},{_decimal_or_none(self._value) or ''}\n"

    def _document(self) -> Document:
        numbers = {"row": decimal(self.row), "col": decimal(self.col), "value": _decimal_or_none(self._value)}
        return self._envelope(problem=power_document(self.problem), **numbers)


def _decimal_or_none(number: int | None) -> str | None:
    return None if number is None else decimal(number)


def _percent(part: int, whole: int) -> str:
    percent = Decimal(100 * part) / Decimal(whole)
    return "over 99.9%" if part < whole and percent > Decimal("99.99") else f"{percent:.4g}%"


def _aligned(table: Sequence[Sequence[str]]) -> list[str]:
    """Rows of text in right-aligned columns; a column without a heading is left as it is."""
    widths = [max(map(len, column)) if column[0] else 0 for column in zip(*table, strict=True)]
    return ["  ".join(map(str.rjust, row, widths)).rstrip() for row in table]


def stats(
    power: Power,
    *,
    window: Sequence[int] | None = None,
    histogram: bool = True,
    time_limit: float | None = TIME_LIMIT,
    **resources: Unpack[Resources],
) -> Stats:
    """Count the cells of a power, or of a `window` (row, column, height, width) of any size, without building it.

    Raises
    ------
    InputError
        If the window is not inside the power.
    LimitError
        If the values are too many to list. With `histogram=False` the rest is still found.

    Examples
    --------
    >>> found = stats(Power([[1, 2], [0, 3]], depth=2, mod=5))
    >>> found.histogram, found.filled_fraction, round(found.dimension, 3)
    ({0: 7, 1: 3, 2: 2, 3: 2, 4: 2}, Fraction(9, 16), 1.585)
    """
    region, budget = power._window(window), Budget(time_limit, **resources)

    def count() -> Stats:
        filled, counts, complete = None, None, False
        with suppress(TimeoutError):
            budget.report("counting")
            filled = counting.filled(power, region, budget)
            try:
                counts = counting.histogram(power, region, budget=budget) if histogram else None
            except LimitError as error:
                raise LimitError(f"{error}, or add --no-histogram") from None
            complete = True
        found: Document = {"filled": filled, "histogram": counts, "dimension": counting.dimension(power)}
        return Stats(problem=power, window=region, **found, complete=complete, seconds=budget.seconds)

    return budget.run(count)


def cell(power: Power, row: int, col: int, *, time_limit: float | None = None, **resources: Unpack[Resources]) -> Cell:
    """The value `power[row, col]`, as a result that also gives its factors and can be stored.

    Raises
    ------
    InputError
        If there is no such cell.

    Examples
    --------
    >>> found = cell(Power([[1, 2], [0, 3]], depth=2), 1, 3)
    >>> found.value, found.factors
    (6, [(0, 1, 2), (1, 1, 3)])
    """
    (row, col, _, _), budget = power._window((row, col, 1, 1)), Budget(time_limit, **resources)

    def multiply() -> Cell:
        value = None
        with suppress(TimeoutError):
            value = power._arithmetic.cell(power._levels, row, col, budget)
        return Cell(problem=power, row=row, col=col, _value=value, complete=value is not None, seconds=budget.seconds)

    return budget.run(multiply)


class StoredFinding(msgspec.Struct, kw_only=True):
    problem: Document
    complete: bool = True
    seconds: float = 0.0

    def shared(self) -> Document:
        return {"problem": power_from_document(self.problem), "complete": self.complete, "seconds": self.seconds}


class _StoredStats(StoredFinding, kw_only=True):
    rows: Integer
    cols: Integer
    window: list[Integer] | None = None
    filled: Integer | None = None
    filled_fraction: float | None = None
    histogram: dict[str, Integer] | None = None
    dimension: float | None = None


class _StoredCell(StoredFinding, kw_only=True):
    row: Integer
    col: Integer
    value: Integer | None


def stats_from_document(document: Document) -> Stats:
    given = typed(document, _StoredStats, "result")
    shared = given.shared()
    window = shared["problem"]._window(given.window and parse_window(given.window))
    if (parse_integer(given.rows, "rows"), parse_integer(given.cols, "cols")) != window[2:]:
        raise IllegalSolutionError("its rows and cols are not those of its window")
    filled = None if given.filled is None else parse_integer(given.filled, "filled")
    if given.filled_fraction is not None:
        cells = window.height * window.width
        if filled is None or not 0 <= filled <= cells or not math.isclose(given.filled_fraction, filled / cells):
            raise IllegalSolutionError("its `filled_fraction` is not its `filled` over its cells")
    counts = None
    if given.histogram is not None:
        counts = {parse_integer(value, "a value"): parse_integer(n, "a count") for value, n in given.histogram.items()}
    return Stats(**shared, window=window, filled=filled, histogram=counts, dimension=given.dimension)


def cell_from_document(document: Document) -> Cell:
    given = typed(document, _StoredCell, "result")
    shared = given.shared()
    row, col, _, _ = shared["problem"]._window(parse_window([given.row, given.col, 1, 1]))
    value = None if given.value is None else parse_integer(given.value, "the value")
    return Cell(**shared, row=row, col=col, _value=value)
