"""`gridwright fractal`."""

from collections.abc import Callable
from functools import partial
from typing import Any

import click

from gridwright import fractal
from gridwright.cli.console import say
from gridwright.cli.options import Settings, parsed_by, shared_options, with_options
from gridwright.cli.output import Output
from gridwright.cli.running import run_one, run_puzzles
from gridwright.core.budget import Resources
from gridwright.core.documents import Document
from gridwright.core.results import Outcome
from gridwright.core.text import Source
from gridwright.draw.drawable import extension_of
from gridwright.fractal import formats
from gridwright.fractal.answers import TIME_LIMIT
from gridwright.fractal.integers import parse_integer
from gridwright.fractal.picture import DEFAULT_PALETTE, EXTENSIONS, options_in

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


def _reader(depth: int | None, mod: str | None, then: tuple[str, ...]) -> Callable[..., tuple[fractal.Power, Document]]:
    """What reads a source and a `seed` under these options."""
    overrides: Document = {} if depth is None else {"depth": depth}
    if mod is not None:
        overrides["mod"] = None if mod.strip().lower() == "none" else parse_integer(mod, "the modulus")
    return partial(formats.power_from_source, overrides=overrides, then=then)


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
@click.argument("word", metavar="INPUT")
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
@click.option("--workers", type=click.IntRange(1), metavar="N", help="Threads. Default: the usable cores.")
@shared_options(seed=True)
def render(
    word: str, depth: int | None, mod: str | None, then: tuple[str, ...], count: int, settings: Settings, **view: Any
) -> int:
    """Draw a power: to the files given with -o, or else in the terminal.

    -o writes png (which keeps its recipe, and so can be INPUT), svg, pdf, gif (growing depth), npy or csv (the
    values), txt or json. `gridwright fractal --help` says what INPUT may be.

    \b
    Examples:
      gridwright fractal render carpet --depth 3
      gridwright fractal render '1 2 1/2 3 2/1 2 1' --depth 6 --mod 5 -o mine.png
      gridwright fractal render mine.png --depth 100 --width 729 --palette ember -o deep.png
      gridwright fractal render mosaic --depth 3 --moduli 2-13 -o sheet.png -o sweep.gif
      gridwright fractal render random --depth 4 --mod 5 --count 6 -o 'random-{n}.png'
    """
    read, source = _reader(depth, mod, then), formats.source_of(word)
    given = {key: value for key, value in view.items() if value is not None}
    save = partial(fractal.Picture.save, workers=settings.workers)
    with Output(settings, several=count > 1, extensions=EXTENSIONS, save=save) as output:
        for seed in range(settings.seed, settings.seed + count):
            power, document = read(source, seed=seed)
            picture = fractal.render(power, **_drawing_options(power, document, given, mod))
            for name in settings.outputs:
                picture._require_fit(extension_of(name, EXTENSIONS))
            output.emit(picture, show=not settings.outputs)
            if settings.outputs and not settings.as_json and not output.failed:
                has_png = any(name.lower().endswith(".png") for name in settings.outputs)
                click.echo(picture._lines(steps=False)[0] if has_png else picture._describe(picture._canvas))
                _advise_on_width(picture, settings)
    return Outcome.BAD_INPUT if output.failed else Outcome.ANSWERED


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

    def read(source: Source) -> fractal.Power:
        return _reader(**problem)(source, seed=settings.seed)[0]

    def count(power: fractal.Power, resources: Resources) -> fractal.Stats:
        return fractal.stats(power, window=window, histogram=histogram, time_limit=settings.time_limit, **resources)

    return run_puzzles(settings, word, formats.source_of, read, count, steps=full)


@commands.command()
@click.argument("word", metavar="INPUT")
@click.argument("row")
@click.argument("col")
@_power_options
@click.option("--steps", is_flag=True, help="List each level's digits and entry.")
@shared_options(seed=True)
def cell(word: str, row: str, col: str, steps: bool, settings: Settings, **problem: Any) -> int:
    """Give the exact value of one cell. Rows and columns count from 0.

    `gridwright fractal --help` says what INPUT may be.

    \b
    Examples:
      gridwright fractal cell mosaic 62 62 --depth 3 --steps
      gridwright fractal cell mosaic 5^999+7 2*5^500 --depth 1000 --mod 7
    """
    place = parse_integer(row, "the row"), parse_integer(col, "the column")

    def read() -> fractal.Power:
        return _reader(**problem)(formats.source_of(word), seed=settings.seed)[0]

    return run_one(settings, read, lambda power, _: fractal.cell(power, *place), steps=steps)
