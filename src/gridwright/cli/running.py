"""Running a command's search on one puzzle or on a batch, through to its exit status."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import TypeVar, cast

from gridwright.cli.console import say
from gridwright.cli.options import Settings
from gridwright.cli.output import Output
from gridwright.core.budget import Resources
from gridwright.core.documents import decode_one
from gridwright.core.errors import InputError, Interrupted
from gridwright.core.results import Outcome
from gridwright.core.text import Source
from gridwright.draw.drawable import Drawable

P = TypeVar("P")
R = TypeVar("R", bound=Drawable)

_COMMENT = re.compile(r"\s*(?://|#+\s*[^\W\dxX][^\W\d])")


def attempt(settings: Settings, search: Callable[[Resources], R], label: str = "") -> tuple[R, bool]:
    """The search's result under a progress bar, and whether Ctrl-C cut it short."""
    try:
        with settings.resources(label) as resources:
            return search(resources), False
    except Interrupted as interruption:
        return cast(R, interruption.result), True


def advise(settings: Settings, result: Drawable) -> None:
    """Say how to go further, if the result is not the last word."""
    if result._settled:
        return
    limit = settings.time_limit
    if limit is not None and getattr(result, "seconds", limit) >= limit / 2:
        further = f"--time-limit {max(10, 10 * limit):g}, or --time-limit none and Ctrl-C"
        say(f"The time limit of {limit:g} s ended the search. To go further, add {further}.")
    else:
        say("The search ended early: the method can prove no more about this puzzle within its size and memory limits.")


def run_puzzles(
    settings: Settings,
    word: str | None,
    source_of: Callable[[str], Source],
    read: Callable[[Source], P],
    search: Callable[[P, Resources], Drawable],
    *,
    steps: bool = False,
) -> int:
    """Read and answer the puzzle that `word` names, or each puzzle of `--batch`."""
    if (word is None) == (settings.batch is None):
        raise InputError("give either INPUT or --batch FILE; --help shows examples")
    if word is not None:
        return run_one(settings, lambda: read(source_of(word)), search, steps=steps)
    assert settings.batch is not None
    batch, status = Source.from_file(settings.batch), Outcome.ANSWERED
    with Output(settings, several=True) as output:
        for number, line in _puzzle_lines(batch):
            name = None
            try:
                source = Source.from_text(line, f"{batch.name}, line {number}")
                name = decode_one(source).get("name") if source.is_json else None
                result, interrupted = attempt(settings, partial(search, read(source)), f"line {number}:")
            except InputError as error:
                status = Outcome.BAD_INPUT
                named = {} if name is None else {"name": name}
                output.emit_document({"status": "error", "line": number, **named, "error": str(error)})
                output.skip()
                say(f"gridwright: {error}" if batch.name in str(error) else f"gridwright: {source.name}: {error}")
                continue
            output.emit(result, name=name, steps=steps)
            if interrupted:
                return Outcome.INTERRUPTED
            advise(settings, result)
    return Outcome.BAD_INPUT if output.failed else status


def run_one(
    settings: Settings, read: Callable[[], P], search: Callable[[P, Resources], Drawable], *, steps: bool = False
) -> int:
    """Read and answer one puzzle."""
    with Output(settings) as output:
        result, interrupted = attempt(settings, partial(search, read()))
        output.emit(result, steps=steps)
    if interrupted:
        return Outcome.INTERRUPTED
    advise(settings, result)
    return Outcome.BAD_INPUT if output.failed else result._outcome


def _puzzle_lines(batch: Source) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(batch.text.split("\n"), start=1):
        if line.strip() and not _COMMENT.match(line):
            yield number, line
