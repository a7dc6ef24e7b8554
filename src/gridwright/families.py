"""The registry of puzzle families.

A family `name` is the package `gridwright.<name>`, with a `hooks` module in it, and the Click group `commands`
in `gridwright.cli.<name>`. Neither is imported until it is needed.
"""

import importlib
from typing import TYPE_CHECKING, Protocol, cast

if TYPE_CHECKING:
    from gridwright.core.budget import Budget
    from gridwright.core.documents import Document
    from gridwright.core.results import Result
    from gridwright.draw.drawable import Drawable

FAMILIES = {
    "towers": "Build the most valuable Tower Bloxx city.",
    "maze": "Solve, count and generate paths with row and column counts.",
    "tiles": "Fill a mask with connection tiles, for game levels.",
    "slide": "Solve sliding puzzles, shortest where that can be proven.",
    "fractal": "Draw and measure Kronecker fractals, at any depth.",
}


class Hooks(Protocol):
    """What `verify`, `draw`, `cache warm` and `demo` need from a family."""

    def load(self, document: "Document") -> "Result":
        """The result that a stored document holds, unchecked. This must not import Numba."""

    def verify(self, result: "Result") -> str | None:
        """Replay a result and say what was confirmed; None if there is nothing to replay.

        Raises IllegalSolutionError. This must not import Numba.
        """

    def warm(self, budget: "Budget") -> None:
        """Compile the kernels and build the usual tables."""

    def demo(self) -> tuple[str, "Drawable"]:
        """A command line that shows the family at its best within seconds, and its result."""


def hooks_of(family: str) -> Hooks:
    return cast(Hooks, importlib.import_module(f"gridwright.{family}.hooks"))
