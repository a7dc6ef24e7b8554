"""The entry point: finding the command, and turning errors into one line and an exit status."""

import gc
import importlib
import os
import re
import sys
import threading
from contextlib import suppress
from typing import NoReturn

import click

from gridwright import __version__
from gridwright.families import FAMILIES

# Each shared command's module and summary. The summaries stand here so that --help imports none of them.
_SHARED = {
    "verify": ("stored", "Replay stored answers against the rules."),
    "draw": ("stored", "Turn stored answers into pictures."),
    "cache": ("cache", "List, fill or empty the cache of kernels and tables."),
    "demo": ("demo", "Solve one puzzle of each family, and draw it."),
    "serve": ("serve", "Play with all the puzzles in a browser."),
}
_REJECTED, _BAD_INPUT, _INTERRUPTED, _CLOSED_PIPE = 1, 2, 130, 141


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*FAMILIES, *_SHARED]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        module, name = (cmd_name, "commands") if cmd_name in FAMILIES else (_SHARED[cmd_name][0], cmd_name)
        command: click.Command = getattr(importlib.import_module(f"gridwright.cli.{module}"), name)
        return command

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:  # Click would exit with 1, which here says that there is no solution.
            return _CLOSED_PIPE

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Puzzles"):
            formatter.write_dl(list(FAMILIES.items()))
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in _SHARED.items()])


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, prog_name="gridwright")
def gridwright() -> None:
    """Solve, prove and generate grid puzzles.

    \b
    Example:
      gridwright towers solve 7x7 -o city.png
    """


def run(arguments: list[str] | None = None) -> int:
    """Run a command line and return its exit status."""
    from gridwright.core.errors import GridwrightError, IllegalSolutionError, printable

    try:
        status = gridwright.main(arguments, prog_name="gridwright", standalone_mode=False)
        sys.stdout.flush()
        return int(status or 0)
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message(), err=True)
        return _BAD_INPUT
    except click.ClickException as error:
        cause, status = error.format_message(), _BAD_INPUT
        if isinstance(error, click.NoSuchOption) and not re.fullmatch(r"--?[A-Za-z].*", error.option_name):
            cause += " Put -- before input that starts with a minus."
    except GridwrightError as error:
        cause, status = str(error), _REJECTED if isinstance(error, IllegalSolutionError) else _BAD_INPUT
    except (click.Abort, KeyboardInterrupt):
        cause, status = "interrupted", _INTERRUPTED
    except BrokenPipeError:
        return _CLOSED_PIPE
    except MemoryError:
        cause, status = "the machine ran out of memory: set --memory-limit to what is free", _BAD_INPUT
    except OSError as error:
        cause, status = f"{error.filename or 'cannot write the output'}: {error.strerror}", _BAD_INPUT
    click.echo(f"gridwright: {printable(cause)}", err=True)
    return int(status)


def main() -> NoReturn:
    gc.set_threshold(50_000, 2, 2)  # Imports make many objects and no garbage: the usual rate slows a start by a third.
    for stream in (sys.stdout, sys.stderr):
        with suppress(AttributeError):
            stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    status = run()
    try:
        sys.stdout.flush()
    except OSError:
        os._exit(status or _BAD_INPUT)  # Python would try the flush again, and print its failure.
    if status == _INTERRUPTED and threading.active_count() > 1:
        os._exit(status)  # A thread may be deep in the compiler, where it can be neither stopped nor torn down.
    gc.freeze()  # Else Python searches them all once more as it ends.
    sys.exit(status)
