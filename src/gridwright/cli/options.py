"""The options that commands share, gathered into one `Settings`."""

import functools
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, fields
from typing import Any

import click

from gridwright.cli.console import progress_bar, show_notes
from gridwright.core.budget import Resources
from gridwright.core.errors import InputError, quoted
from gridwright.core.machine import parse_bytes

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]


@dataclass(frozen=True)
class Settings:
    """The shared options. One that a command does not offer keeps its default."""

    as_json: bool = False
    outputs: tuple[str, ...] = ()
    time_limit: float | None = None
    memory_limit: int | None = None
    workers: int | None = None
    seed: int = 0
    method: str = "auto"
    batch: str | None = None

    @contextmanager
    def resources(self, label: str = "") -> Iterator[Resources]:
        """The keyword options for one search, whose progress bar shows until the block ends."""
        with progress_bar(label) as progress:
            yield {"memory_limit": self.memory_limit, "workers": self.workers, "progress": progress}


def _parse_seconds(text: str) -> float | None:
    if text.strip().lower() == "none":
        return None
    try:
        seconds = float(text.lower().removesuffix("s"))
    except ValueError:
        seconds = math.nan
    if not seconds >= 0:
        raise InputError(f"--time-limit takes a number of seconds or none, not {quoted(text)}")
    return None if math.isinf(seconds) else seconds


def parsed_by(parse: Callable[[str], object]) -> Callable[[click.Context, click.Parameter, str | None], object]:
    """A Click callback that applies `parse` to an option if it is given."""
    return lambda context, parameter, text: None if text is None else parse(text)


def with_options(*options: Decorator) -> Decorator:
    """One decorator for several options, which --help lists in this order."""
    return lambda command: functools.reduce(lambda inner, option: option(inner), reversed(options), command)


def shared_options(
    *, time_limit: float | None = None, methods: Sequence[str] = (), seed: bool = False, batch: bool = False
) -> Decorator:
    """Add the shared options to a command, which receives them as `settings`.

    Every such command takes --json and -o. One with a default `time_limit` takes the budget's options too.
    """
    options: list[Decorator] = [
        click.option("--json", "as_json", is_flag=True, help="Print one JSON document per line, and nothing else."),
        click.option(
            "-o",
            "--output",
            "outputs",
            multiple=True,
            metavar="FILE",
            help="Also write FILE, in the format of its extension. Repeatable; {n} numbers several results.",
        ),
    ]
    if batch:
        options.append(
            click.option("--batch", metavar="FILE", help="In place of INPUT: a file with a puzzle per line.")
        )
    if methods:
        choice = click.Choice(methods, case_sensitive=False)
        options.append(click.option("--method", type=choice, default=methods[0], help=f"Default: {methods[0]}."))
    if seed:
        options.append(click.option("--seed", type=click.IntRange(0), default=0, metavar="N", help="Default: 0."))
    if time_limit is not None:
        options += [
            click.option(
                "--time-limit",
                default=f"{time_limit:g}",
                callback=parsed_by(_parse_seconds),
                metavar="S",
                help=f"Seconds for each puzzle, or none. Default: {time_limit:g}.",
            ),
            click.option(
                "--memory-limit",
                callback=parsed_by(parse_bytes),
                metavar="SIZE",
                help="Such as 4G. Default: half of the machine's.",
            ),
            click.option("--workers", type=click.IntRange(1), metavar="N", help="Threads. Default: the usable cores."),
        ]

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def with_settings(**given: Any) -> Any:
            show_notes()
            shared = {field.name: given.pop(field.name) for field in fields(Settings) if field.name in given}
            return command(settings=Settings(**shared), **given)

        return with_options(*options)(with_settings)

    return decorate
