"""Solve, prove and generate grid puzzles.

Public are the names listed in `__all__`, here and in each family's package. Every other module is private.
All are imported on first use, so that importing Gridwright costs nothing.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gridwright import fractal, maze, slide, tiles, towers
    from gridwright.core.budget import Progress
    from gridwright.core.errors import GridwrightError, IllegalSolutionError, InputError, Interrupted, LimitError
    from gridwright.core.results import Answer, Status
    from gridwright.stored import load, verify

__version__ = "0.1.0"
__all__ = [
    "Answer",
    "GridwrightError",
    "IllegalSolutionError",
    "InputError",
    "Interrupted",
    "LimitError",
    "Progress",
    "Status",
    "fractal",
    "load",
    "maze",
    "slide",
    "tiles",
    "towers",
    "verify",
]

_HOMES = ("core.errors", "core.budget", "core.results", "stored")


def __getattr__(name: str) -> object:
    from gridwright.families import FAMILIES

    if name in FAMILIES:
        return importlib.import_module(f"gridwright.{name}")
    if name in __all__:
        for home in _HOMES:
            if hasattr(module := importlib.import_module(f"gridwright.{home}"), name):
                return getattr(module, name)
    raise AttributeError(f"module 'gridwright' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
