"""`gridwright demo`."""

from pathlib import Path

import click

from gridwright.cli.console import show_notes
from gridwright.cli.output import print_result
from gridwright.core.errors import printable
from gridwright.families import FAMILIES, hooks_of

_FORMATS = ("png", "svg", "gif", "json")


@click.command()
@click.option(
    "--folder", default="gridwright-demo", metavar="FOLDER", help="For the pictures. Default: gridwright-demo."
)
def demo(folder: str) -> None:
    """Solve one puzzle of each family, show it, and save it as pictures.

    \b
    Example:
      gridwright demo --folder pictures
    """
    show_notes()
    Path(folder).mkdir(parents=True, exist_ok=True)
    for family in FAMILIES:
        command, result = hooks_of(family).demo()
        click.secho(f"$ gridwright {command}", bold=True)
        print_result(result, piped_columns=100)
        for extension in _FORMATS:
            result.save(Path(folder, f"{family}.{extension}"))
        click.echo(f"Saved as {printable(str(Path(folder, family)))}.{', .'.join(_FORMATS)}\n")
