"""`gridwright fractal`."""

from dataclasses import dataclass, field, fields
from functools import partial
from typing import TYPE_CHECKING, Any

import click

from gridwright import fractal
from gridwright.cli.console import say
from gridwright.cli.options import Settings, parsed_by, shared_options, with_options
from gridwright.cli.output import Output
from gridwright.cli.running import run_puzzles
from gridwright.core.budget import Budget, Resources
from gridwright.core.documents import Document
from gridwright.core.errors import InputError
from gridwright.core.files import PathLike
from gridwright.core.results import Outcome
from gridwright.core.text import Source
from gridwright.draw.drawable import extension_of
from gridwright.fractal import fit, formats
from gridwright.fractal.answers import TIME_LIMIT
from gridwright.fractal.integers import parse_integer
from gridwright.fractal.picture import DEFAULT_PALETTE, EXTENSIONS, options_in

if TYPE_CHECKING:
    from rich.text import Text

_DRAWING_TIME_LIMIT = 600.0
_MOST_PICTURES = 1000
_SIZES = ("width", "height", "scale")

_power_options = with_options(
    click.option("--depth", type=int, metavar="N", help="The number of levels."),
    click.option("--mod", metavar="N", help="Reduce the values mod N, such as 7 or 2^127-1; or none."),
    click.option(
        "--then",
        multiple=True,
        metavar="MATRIX",
        help="The next level's matrix, given like INPUT. Repeatable; the matrices take turns.",
    ),
)
_window_option = click.option(
    "--window",
    callback=parsed_by(formats.parse_window),
    metavar="ROW,COL,HEIGHT,WIDTH",
    help="Only this part. A number may be written like 2*3^99+5.",
)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class _Order(fractal.Picture):
    """A picture whose files are drawn within a command's limits. If there are files, it prints as one line."""

    settings: Settings
    unfinished: list[PathLike] = field(default_factory=list)

    @classmethod
    def of(cls, picture: fractal.Picture, settings: Settings) -> "_Order":
        budget = Budget(memory_limit=settings.memory_limit)
        for name in settings.outputs:
            fit.require_file(picture._canvas, extension_of(name, EXTENSIONS), budget)
        return cls(**{each.name: getattr(picture, each.name) for each in fields(picture)}, settings=settings)

    def summary(self) -> str:
        has_png = any(name.lower().endswith(".png") for name in self.settings.outputs)
        return self._lines(steps=False)[0] if has_png else self._describe(self._canvas)

    def save(self, path: PathLike, **_: Any) -> None:
        seconds, memory, workers = self.settings.time_limit, self.settings.memory_limit, self.settings.workers
        try:
            super().save(path, time_limit=seconds, memory_limit=memory, workers=workers)
        except TimeoutError as error:
            self.unfinished.append(path)
            raise TimeoutError(f"{error}. To go further, add --time-limit none") from None

    def _text(self, columns: int, *, steps: bool) -> "Text":
        from rich.text import Text

        # `steps` is set for a .txt file, which holds the picture.
        return Text(self.summary()) if self.settings.outputs and not steps else super()._text(columns, steps=steps)


@click.group("fractal")
def commands() -> None:
    """Draw and measure Kronecker powers of a matrix, at any depth.

    INPUT is a matrix (inline, or a text or CSV file); a preset (carpet, box, triangle, cantor, mosaic, or
    pascal5 for any prime); random or a size, for a random symmetric matrix; a JSON problem or result; a PNG
    that render wrote; or - for standard input.

    \b
    Example:
      gridwright fractal render mosaic --depth 4 --mod 7 -o mosaic.png
    """


def _read(
    source: Source, seed: int, depth: int | None, mod: str | None, then: tuple[str, ...]
) -> tuple[fractal.Power, Document]:
    """The power in `source` under these options, and the document that held it, if any."""
    overrides: Document = {} if depth is None else {"depth": depth}
    if mod is not None:
        overrides["mod"] = None if mod.strip().lower() == "none" else parse_integer(mod, "the modulus")
    return formats.power_from_source(source, overrides=overrides, then=then, seed=seed)


def _read_power(options: Document, seed: int, source: Source) -> fractal.Power:
    return _read(source, seed, **options)[0]


def _drawing_options(power: fractal.Power, document: Document, given: Document, mod: str | None) -> Document:
    """The options `given`, over those of a stored picture that still make sense beside them."""
    options = options_in(document)
    if any(key in given for key in _SIZES):
        options |= dict.fromkeys(_SIZES)
    if mod is not None:
        options["moduli"] = ()
    if options["window"] and formats.power_from_document(document["problem"]).shape != power.shape:
        options["window"] = None
    return options | given


@commands.command()
@click.argument("word", metavar="[INPUT]", required=False)
@_power_options
@_window_option
@click.option("--width", type=int, metavar="PIXELS", help="Fit this width, drawing the depth that fits.")
@click.option("--height", type=int, metavar="PIXELS", help="Fit this height.")
@click.option("--scale", type=int, metavar="PIXELS", help="In their place: the pixels to a cell. Default: 1.")
@click.option("--average/--no-average", default=None, help="Give each pixel the mean colour of all its cells.")
@click.option(
    "--palette",
    "--colours",
    "--colors",
    metavar="NAME|COLOURS",
    help=f"{', '.join(fractal.PALETTES)}; or a colour for 0 and a ramp for the rest, such as white,navy,#f80. "
    f"Default: {DEFAULT_PALETTE}.",
)
@click.option("--transparent/--no-transparent", default=None, help="Leave cells of value 0 clear.")
@click.option(
    "--moduli",
    callback=parsed_by(formats.parse_moduli),
    metavar="2-13,17",
    help="Draw each of these moduli: a PNG is then a contact sheet, and a GIF a sweep.",
)
@click.option(
    "--count",
    type=click.IntRange(1, _MOST_PICTURES),
    default=1,
    metavar="N",
    help="Draw N random matrices, from --seed on.",
)
@click.option("--batch", metavar="FILE", help="In place of INPUT: a file with a power per line.")
@shared_options(time_limit=_DRAWING_TIME_LIMIT, seed=True)
def render(
    word: str | None,
    depth: int | None,
    mod: str | None,
    then: tuple[str, ...],
    count: int,
    settings: Settings,
    **view: Any,
) -> int:
    """Draw a power: to the files given with -o, or else in the terminal.

    -o writes png (which keeps its recipe, and so can be INPUT), svg, pdf, gif (growing depth), npy or csv (the
    values), txt or json. A file that outlasts the time limit is not written. `gridwright fractal --help` says
    what INPUT may be.

    \b
    Examples:
      gridwright fractal render carpet --depth 3
      gridwright fractal render '1 2 1/2 3 2/1 2 1' --depth 6 --mod 5 -o mine.png
      gridwright fractal render mine.png --depth 100 --width 729 --palette ember -o deep.png
      gridwright fractal render mosaic --depth 3 --moduli 2-13 -o sheet.png -o sweep.gif
      gridwright fractal render random --depth 4 --mod 5 --count 6 -o 'random-{n}.png'
    """
    given = {key: value for key, value in view.items() if value is not None}

    def read(source: Source, seed: int = settings.seed) -> _Order:
        power, document = _read(source, seed, depth, mod, then)
        return _Order.of(fractal.render(power, **_drawing_options(power, document, given, mod)), settings)

    if word is None or settings.batch is not None:
        if count > 1:
            raise InputError("--count goes with INPUT, not with --batch")
        return run_puzzles(settings, word, formats.source_of, read, lambda order, _: order, extensions=EXTENSIONS)
    source, late = formats.source_of(word), False
    with Output(settings, several=count > 1, extensions=EXTENSIONS) as output:
        for seed in range(settings.seed, settings.seed + count):
            output.emit(order := read(source, seed), show=not settings.outputs)
            late |= bool(order.unfinished)
            if settings.outputs and not settings.as_json and not output.failed:
                click.echo(order.summary())
                _advise_on_width(order, settings)
    return Outcome.EMPTY if late else Outcome.BAD_INPUT if output.failed else Outcome.ANSWERED


def _advise_on_width(picture: fractal.Picture, settings: Settings) -> None:
    cells, (scale, spare) = picture._canvas.cells.width, divmod(picture._canvas.width, picture._canvas.cells.width)
    has_pixels = any(name.lower().endswith((".png", ".gif")) for name in settings.outputs)
    if spare and scale < 4 and has_pixels and not picture._view.average:
        say(f"Cells are {scale} or {scale + 1} pixels wide. For even cells, use --width {scale * cells}.")


@commands.command()
@click.argument("word", metavar="[INPUT]", required=False)
@_power_options
@_window_option
@click.option("--histogram/--no-histogram", default=True, help="Without it, the rest is found however many the values.")
@click.option("--full", is_flag=True, help="Print every value, and every digit.")
@shared_options(time_limit=TIME_LIMIT, seed=True, batch=True)
def stats(
    word: str | None, window: list[int] | None, histogram: bool, full: bool, settings: Settings, **problem: Any
) -> int:
    """Give the size, exact histogram, filled fraction and dimension, without building the image.

    -o writes json, txt or csv (the histogram). `gridwright fractal --help` says what INPUT may be.

    \b
    Examples:
      gridwright fractal stats mosaic --depth 100 --mod 7
      gridwright fractal stats carpet --depth 50 --window 0,0,10^20,10^20 --json
    """

    def count(power: fractal.Power, resources: Resources) -> fractal.Stats:
        return fractal.stats(power, window=window, histogram=histogram, time_limit=settings.time_limit, **resources)

    read = partial(_read_power, problem, settings.seed)
    return run_puzzles(settings, word, formats.source_of, read, count, steps=full)


@commands.command()
@click.argument("words", metavar="[INPUT]", nargs=-1)
@click.argument("row")
@click.argument("col")
@_power_options
@click.option("--steps", is_flag=True, help="List each level's digits and entry.")
@shared_options(time_limit=TIME_LIMIT, seed=True, batch=True)
def cell(words: tuple[str, ...], row: str, col: str, steps: bool, settings: Settings, **problem: Any) -> int:
    """Give the exact value of one cell. Rows and columns count from 0.

    `gridwright fractal --help` says what INPUT may be.

    \b
    Examples:
      gridwright fractal cell mosaic 62 62 --depth 3 --steps
      gridwright fractal cell mosaic 5^999+7 2*5^500 --depth 1000 --mod 7
    """
    if len(words) != (settings.batch is None):
        raise InputError("give either INPUT or --batch FILE, and then ROW and COL; --help shows examples")
    place = parse_integer(row, "the row"), parse_integer(col, "the column")

    def multiply(power: fractal.Power, resources: Resources) -> fractal.Cell:
        return fractal.cell(power, *place, time_limit=settings.time_limit, **resources)

    read = partial(_read_power, problem, settings.seed)
    return run_puzzles(settings, words[0] if words else None, formats.source_of, read, multiply, steps=steps)
