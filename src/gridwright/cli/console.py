"""Standard error: the library's notes, and the progress bar."""

import logging
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from gridwright.core.budget import Progress
from gridwright.core.errors import notes, printable

if TYPE_CHECKING:
    from rich.console import RenderableType

_QUIET_SECONDS = 0.4  # A quicker search shows no bar.


def say(note: str) -> None:
    """Print one line on standard error."""
    # While the bar shows, Rich stands in for sys.stderr and keeps such lines above it.
    sys.stderr.write(f"{printable(note)}\n")
    sys.stderr.flush()


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


def show_notes() -> None:
    """Send the library's notes to standard error."""
    notes.setLevel(logging.INFO)
    if not any(isinstance(handler, _Notes) for handler in notes.handlers):
        notes.addHandler(_Notes())


@contextmanager
def progress_bar(label: str = "") -> Iterator[Callable[[Progress], None] | None]:
    """A `progress` callback that draws a bar; None unless standard error is a terminal."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.live import Live

    live = Live(console=Console(stderr=True), transient=True, auto_refresh=False, redirect_stdout=False)
    started = time.perf_counter()

    def show(progress: Progress) -> None:
        if time.perf_counter() - started > _QUIET_SECONDS:
            live.start()
            live.update(_bar(label, progress), refresh=True)

    try:
        yield show
    finally:
        live.stop()


def _bar(label: str, progress: Progress) -> "RenderableType":
    from rich.progress_bar import ProgressBar
    from rich.table import Table
    from rich.text import Text

    limit = progress.time_limit
    facts = [
        f"{name} {value:,}" for name, value in (("best", progress.best), ("bound", progress.bound)) if value is not None
    ]
    facts.append(
        f"{progress.seconds:.0f} s, Ctrl-C stops" if limit is None else f"{max(0, limit - progress.seconds):.0f} s left"
    )
    line = Table.grid(padding=(0, 2))
    bar = ProgressBar(total=limit, completed=progress.seconds, width=20)
    line.add_row(bar, Text("  ".join(facts)), Text(f"{label} {progress.stage}".strip(), "dim"))
    return line
