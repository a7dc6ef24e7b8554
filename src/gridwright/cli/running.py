"""Running a command's search on one puzzle or on a batch, through to its exit status."""

import re
from collections.abc import Callable, Sequence
from typing import TypeVar, cast

from gridwright.cli.batches import Batch, Item
from gridwright.cli.console import progress_bar, say
from gridwright.cli.options import Settings
from gridwright.cli.output import Output
from gridwright.core.budget import Resources
from gridwright.core.documents import decode_one
from gridwright.core.errors import InputError, Interrupted
from gridwright.core.results import Outcome
from gridwright.core.rows import is_blank
from gridwright.core.text import Source
from gridwright.draw.drawable import EXTENSIONS, Drawable

P = TypeVar("P")
R = TypeVar("R")

# A spreadsheet's error, such as #DIV/0!, is no comment: it stands for a puzzle that is missing.
_NO_PUZZLE = re.compile(r"\s*(?://|```|sep=|(?!#[A-Z/0]+[!?])#+\s*[^\W\dxX][^\W\d])")


def attempt(settings: Settings, search: Callable[[Resources], R], label: str = "") -> tuple[R, bool]:
    """The search's result under a progress bar, and whether Ctrl-C cut it short."""
    try:
        with progress_bar(label, logs=settings.is_long_run) as bar:
            return search(settings.resources(bar.show if bar else None)), False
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
        say("More time would not help: the method can prove no more about this puzzle, or not within the memory limit.")


def run_puzzles(
    settings: Settings,
    word: str | None,
    source_of: Callable[[str], Source],
    read: Callable[[Source], P],
    search: Callable[[P, Resources], Drawable],
    *,
    steps: bool = False,
    long: Callable[[P], bool] = lambda puzzle: False,
    split_name: Callable[[str], tuple[object, str]] = lambda line: (None, line),
    present: Callable[[Drawable], Drawable] = lambda result: result,
    extensions: Sequence[str] = EXTENSIONS,
) -> int:
    """Read and answer the puzzle that `word` names, or each puzzle of `--batch`.

    `long` is as for `Batch`. `split_name` takes a name off a line that is not JSON. `present` gives a result
    what its document does not hold, such as how to draw it.
    """
    if (word is None) == (settings.batch is None):
        raise InputError("give either INPUT or --batch FILE; --help shows examples")
    if word is not None:
        source = source_of(word)
        return run_one(
            settings,
            lambda: read(source),
            search,
            steps=steps,
            content=source.content,
            present=present,
            extensions=extensions,
        )
    assert settings.batch is not None
    batch, status = Source.from_file(settings.batch), Outcome.ANSWERED
    lines = {number: line for number, line in enumerate(batch.text.split("\n"), start=1) if _is_puzzle(line)}

    def item(number: int) -> Item[P]:
        name, source = None, Source.from_text(lines[number], f"{batch.name}, line {number}")
        try:
            name, text = (decode_one(source).get("name"), source.text) if source.is_json else split_name(source.text)
            return Item(number, f"line {number}:", read(Source.from_text(text, source.name)), name)
        except InputError as error:
            return Item(number, f"line {number}:", error, name)

    def take(item: Item[P], result: Drawable | InputError) -> None:
        nonlocal status
        if isinstance(result, InputError):
            status, named = Outcome.BAD_INPUT, {} if item.name is None else {"name": item.name}
            output.emit_document({"status": "error", "line": item.key, **named, "error": str(result)})
            output.skip()
            say(f"gridwright: {'' if batch.name in str(result) else f'{batch.name}, line {item.key}: '}{result}")
        else:
            output.emit(present(result), name=item.name, steps=steps)
            unsettled.extend([result] * (not result._settled and not unsettled))

    unsettled: list[Drawable] = []
    with Output(settings, several=True, extensions=extensions) as output:
        if Batch(settings, search, long).run(map(item, lines), len(lines), batch.text.encode(), take):
            return Outcome.INTERRUPTED
    for result in unsettled:
        advise(settings, result)
    return Outcome.BAD_INPUT if output.failed else status


def run_one(
    settings: Settings,
    read: Callable[[], P],
    search: Callable[[P, Resources], Drawable],
    *,
    steps: bool = False,
    content: bytes = b"",
    present: Callable[[Drawable], Drawable] = lambda result: result,
    extensions: Sequence[str] = EXTENSIONS,
) -> int:
    """Read and answer one puzzle, whose `content` is given if the command's arguments do not fix it."""
    with Output(settings, extensions=extensions) as output:
        puzzle = read()
        if settings.is_long_run and not settings.splits:
            result, interrupted = _as_one_task(Batch(settings, search), puzzle, content)
        else:
            result, interrupted = attempt(settings, lambda resources: search(puzzle, resources))
        output.emit(present(result), steps=steps)
    if interrupted:
        return Outcome.INTERRUPTED
    advise(settings, result)
    return Outcome.BAD_INPUT if output.failed else result._outcome


def _as_one_task(batch: Batch[P], puzzle: P, content: bytes) -> tuple[Drawable, bool]:
    results: list[Drawable | InputError] = []
    interrupted = batch.run([Item(0, "", puzzle)], 1, content, lambda _, result: results.append(result))
    if not results:
        raise KeyboardInterrupt
    if isinstance(results[0], InputError):
        raise results[0]
    return results[0], interrupted


def _is_puzzle(line: str) -> bool:
    return not is_blank(line) and not _NO_PUZZLE.match(line)
