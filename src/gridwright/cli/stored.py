"""`gridwright verify` and `gridwright draw`."""

import click

from gridwright.cli.options import Settings, shared_options
from gridwright.cli.output import Output, print_line
from gridwright.core.documents import FORMAT, Document, decode_all, encode
from gridwright.core.errors import IllegalSolutionError, InputError, printable
from gridwright.core.results import Outcome
from gridwright.core.text import Source
from gridwright.draw.drawable import EXTENSIONS, Drawable
from gridwright.families import hooks_of
from gridwright.stored import is_error, result_from

_EXTENSIONS = (*EXTENSIONS, ".tmx", ".tmj", ".npy")  # A family refuses those that are not its own.


def _documents(source: Source) -> list[Document]:
    documents = list(decode_all(source))
    if not documents:
        raise source.error("there are no answers here")
    return documents


@click.command()
@click.argument("file")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON verdict per line, and nothing else.")
def verify(file: str, as_json: bool) -> int:
    """Replay the answers in FILE against the rules, and recompute their values.

    Bounds are not proven again. The exit status is 1 if any answer is rejected. FILE may be - for standard input.

    \b
    Example:
      gridwright towers solve 5x5 --json | gridwright verify -
    """
    source, status = Source.from_file(file), Outcome.ANSWERED
    documents = _documents(source)
    for number, document in enumerate(documents, start=1):
        verdict, detail = "skipped", "there is no solution to replay"
        try:
            with source.blamed():
                result = None if is_error(document) else result_from(document)
            if result and (confirmed := hooks_of(result.family).verify(result)):
                verdict, detail = "accepted", confirmed
        except IllegalSolutionError as error:
            verdict, detail, status = "rejected", str(error), Outcome.IMPOSSIBLE
        if as_json:
            head = {"format": FORMAT, "family": document.get("family"), "kind": "verify"}
            print_line(encode({**head, "verdict": verdict, "detail": detail, "bound_reproven": False}))
        else:
            click.echo(f"{f'{number}. ' * (len(documents) > 1)}{verdict.capitalize()}: {printable(detail)}.")
    if not as_json and status == Outcome.ANSWERED:
        click.echo("This replays solutions only: it does not re-prove any bound, nor that one is optimal.")
    return status


@click.command()
@click.argument("file")
@click.option("--steps", is_flag=True, help="In the terminal, also list how the solution is reached.")
@shared_options()
def draw(file: str, steps: bool, settings: Settings) -> int:
    """Draw the answers in FILE: to the files given with -o, or else in the terminal.

    The formats are svg, png, gif, pdf, txt, csv and json; also tmx and tmj for tiles, and npy for a fractal. An
    answer that `verify` rejects is not drawn.

    \b
    Example:
      gridwright draw city.json -o city.svg -o city.gif
    """
    source = Source.from_file(file)
    documents = [document for document in _documents(source) if not is_error(document)]
    with Output(settings, several=len(documents) > 1, extensions=_EXTENSIONS) as output:
        for document in documents:
            with source.blamed():
                result = result_from(document)
                if not isinstance(result, Drawable):
                    raise InputError("this kind of result has no picture")
            hooks_of(result.family).verify(result)
            output.emit(result, name=document.get("name"), show=not settings.outputs, steps=steps)
    return Outcome.BAD_INPUT if output.failed else Outcome.ANSWERED
