"""`gridwright towers`."""

import sys
from collections import deque
from functools import partial
from typing import Any

import click
import numpy as np

from gridwright import towers
from gridwright.cli.batches import Batch, Item
from gridwright.cli.console import say
from gridwright.cli.options import Settings, parsed_by, shared_options, with_options
from gridwright.cli.output import Output
from gridwright.cli.running import advise, run_one, run_puzzles
from gridwright.core import limits
from gridwright.core.budget import Budget, Resources
from gridwright.core.errors import InputError, quoted
from gridwright.core.results import Outcome
from gridwright.core.text import Source, parse_size
from gridwright.draw.drawable import Drawable, extension_of
from gridwright.towers import formats, sizes
from gridwright.towers.footprint import make_room
from gridwright.towers.graphs import graph_city
from gridwright.towers.picture import require_drawable
from gridwright.towers.rules import WRAPS
from gridwright.towers.solve import METHODS, TIME_LIMIT

_LARGEST_LIGHT_PROOF, _LARGEST_PROOF = 49, 81  # In plots, for a square.

_rule_options = with_options(
    click.option("--tiers", type=int, metavar="K", help="The highest tier. Default: as high as the neighbours allow."),
    click.option(
        "--weights",
        callback=parsed_by(formats.parse_weights),
        metavar="1,2,3",
        help="Each tier's worth, never decreasing; or `game` for the game's four populations.",
    ),
    click.option("--diagonal/--no-diagonal", default=None, help="Diagonal cells are neighbours too."),
    click.option(
        "--wrap", type=click.Choice(WRAPS, case_sensitive=False), help="x joins left and right; y, top and bottom."
    ),
    click.option(
        "--demolition/--no-demolition",
        default=None,
        help="Without it, only a 1 can be built on, and every tower keeps its supports.",
    ),
)
_graph_option = click.option(
    "--graph",
    metavar="FILE_OR_NAME",
    help="An edge list, graph6 or GraphML; or a name: petersen, cube, cycle8, K4,4...",
)
_fewest_option = click.option("--fewest-moves", is_flag=True, help="Also find and prove the shortest plan.")


@click.group("towers")
def commands() -> None:
    """Build the most valuable Tower Bloxx city.

    Every plot starts at tier 1, and may be rebuilt to tier s when tiers 1 to s-1 all stand beside it.

    \b
    Example:
      gridwright towers solve 7x7
    """


def _read_city(settings: Settings, rules: dict[str, Any], source: Source) -> towers.City:
    if source.inline and (size := parse_size(source.text)):  # Even listing a huge grid's edges may not fit.
        rows, cols = size
        make_room(Budget(memory_limit=settings.memory_limit), rows * cols, 2 * rows * cols - rows - cols)
    return _drawable(settings, formats.city_from_source(source, rules))


def _drawable(settings: Settings, city: towers.City) -> towers.City:
    """The city, once it is sure that the pictures asked for can be made of it."""
    for name in settings.outputs:
        require_drawable(city, extension_of(name))
    return city


def _solve(settings: Settings, fewest_moves: bool, city: towers.City, resources: Resources) -> towers.Answer:
    return towers.solve(
        city,
        fewest_moves=fewest_moves,
        method=settings.method,
        time_limit=settings.time_limit,
        seed=settings.seed,
        **resources,
    )


def _is_long(settings: Settings, city: towers.City) -> bool:
    """Whether the city is for annealing, which divides into tasks, or else needs this machine's whole memory."""
    return city.plots > (_LARGEST_PROOF if settings.cluster else _LARGEST_LIGHT_PROOF)


@commands.command()
@click.argument("word", metavar="[INPUT]", required=False)
@_graph_option
@_rule_options
@_fewest_option
@click.option("--steps", is_flag=True, help="List the moves.")
@shared_options(time_limit=TIME_LIMIT, methods=METHODS, seed=True, batch=True, splits=True)
def solve(
    word: str | None, graph: str | None, fewest_moves: bool, steps: bool, settings: Settings, **rules: Any
) -> int:
    """Find the most valuable city, the moves that build it, and a bound on any other.

    INPUT is a size, a mask (inline, or a text, CSV or PNG file), a JSON problem or answer, or - for standard
    input. -o writes json, txt (with the moves), csv, svg, png, pdf or gif (the build order).

    \b
    Examples:
      gridwright towers solve 7x7 -o city.png -o city.gif
      gridwright towers solve 5x5 --weights game --fewest-moves --steps
      gridwright towers solve '.##./####/####/.##.'
      gridwright towers solve --graph petersen
    """
    search = partial(_solve, settings, fewest_moves)
    if graph is None:
        read = partial(_read_city, settings, rules)
        return run_puzzles(
            settings, word, formats.source_of, read, search, steps=steps, long=partial(_is_long, settings)
        )
    if word is not None or settings.batch is not None:
        raise InputError("give only one of INPUT, --graph and --batch")
    return run_one(settings, lambda: _drawable(settings, graph_city(graph, rules)), search, steps=steps)


@commands.command()
@click.argument("word", metavar="[LAYOUT]", required=False)
@_graph_option
@_rule_options
@shared_options(time_limit=TIME_LIMIT, batch=True)
def build(word: str | None, graph: str | None, settings: Settings, **rules: Any) -> int:
    """Say whether a layout can be built, and list the moves.

    LAYOUT is rows of tiers, inline or in a file, with . or 0 for a hole; with --graph, a tier per node. The
    exit status is 1 if it cannot be built.

    \b
    Examples:
      gridwright towers build '2 4 3/4 2 4/3 4 1'
      gridwright towers build '1 2 3 4' --graph K4
    """
    read = partial(formats.layout_from_source, overrides=rules, graph=graph_city(graph, rules) if graph else None)

    def search(puzzle: tuple[towers.City, Any], resources: Resources) -> towers.Construction:
        return towers.build(*puzzle, time_limit=settings.time_limit, **resources)

    return run_puzzles(settings, word, Source.from_argument, read, search, steps=True)


@commands.command()
@click.argument("size")
@_rule_options
@_fewest_option
@click.option("--csv", "as_csv", is_flag=True, help="Print a line per size.")
@click.option(
    "--b-file",
    "sequence",
    metavar="diagonal|antidiagonals|row:N",
    help="Print an OEIS b-file, which stops at the first unproven term.",
)
@shared_options(time_limit=TIME_LIMIT, methods=METHODS, seed=True, splits=True)
def table(size: str, fewest_moves: bool, as_csv: bool, sequence: str | None, settings: Settings, **rules: Any) -> int:
    """Solve every size up to SIZE.

    With --json, or -o FILE.jsonl, each size is an answer that `verify` accepts. -o FILE.csv is the table as CSV,
    and -o FILE.txt is the table or b-file as printed. With --fewest-moves, a b-file's terms are the moves.

    \b
    Examples:
      gridwright towers table 5x5 --fewest-moves
      gridwright towers table 3x40 --b-file row:3
    """
    largest = parse_size(size) or parse_size(f"{size}x{size}")
    if largest is None:
        raise InputError(f"{quoted(size)} is not a size: write ROWSxCOLS, such as 7x7")
    if settings.as_json + as_csv + (sequence is not None) > 1:
        raise InputError("give only one of --json, --csv and --b-file")
    limits.require_within(largest[0] * largest[1], sizes.MOST_SIZES, "sizes in a table")
    answers: dict[sizes.Size, towers.Answer] = {}
    waiting = deque(sizes.sizes_in(*largest, sequence))
    solved = dict.fromkeys(waiting)
    if rules["wrap"] in (None, "none", "xy"):  # Then a tall city is a wide one, turned over.
        solved = {(rows, cols): None for rows, cols in solved if rows <= cols or (cols, rows) not in solved}

    def city_of(size: sizes.Size) -> towers.City:
        return formats.city_from_document({"mask": np.ones(size, np.bool_)}, rules)

    def take(item: Item[towers.City], answer: Drawable | InputError) -> bool:
        if not isinstance(answer, towers.Answer):
            raise InputError(f"{item.label} {answer}")
        output.emit(answers.setdefault(waiting.popleft(), answer), show=False)
        if sequence and not answer._settled:
            return True
        while waiting and waiting[0] not in solved:
            size = waiting.popleft()
            output.emit(answers.setdefault(size, sizes.transposed(answers[size[::-1]], city_of(size))), show=False)
        return False

    with Output(settings, several=True, summaries=(".csv", ".txt")) as output:
        items = (Item(size, f"{size[0]}x{size[1]}:", city_of(size)) for size in solved)
        batch = Batch(settings, partial(_solve, settings, fewest_moves), partial(_is_long, settings))
        interrupted = batch.run(items, len(solved), b"", take)
        text = sizes.b_file(answers.values()) if sequence else sizes.table_text(answers)
        output.write_summary(".txt", text.encode)
        output.write_summary(".csv", sizes.table_csv(answers).encode)
        if not settings.as_json:
            sys.stdout.write(sizes.table_csv(answers) if as_csv else text)
    if interrupted:
        return Outcome.INTERRUPTED
    if unproven := [size for size, answer in answers.items() if not answer._settled]:
        say(f"Not proven: {', '.join(f'{rows}x{cols}' for rows, cols in unproven)}.")
        advise(settings, answers[unproven[0]])
    return Outcome.BAD_INPUT if output.failed else Outcome.ANSWERED
