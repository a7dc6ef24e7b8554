"""A puzzle as text: the coloured board, what is claimed of it, and its moves in each notation."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from rich.text import Text

from gridwright.core.arrays import Int32Grid
from gridwright.core.errors import printable
from gridwright.draw.terminal import cells_text
from gridwright.slide import picture
from gridwright.slide.rules import WAYS, Moves, Puzzle, Stage, run_starts, spelled

SHOWN_CELLS = 1024
_SHOWN_STEPS = 2000
_LISTED_STEPS = 20_000


def listing(
    puzzle: Puzzle,
    board: Int32Grid,
    summary: list[str],
    moves: Moves | None,
    stages: Sequence[Stage],
    columns: int,
    *,
    steps: bool,
) -> Text:
    """The whole text, without a final line end."""
    shown = cells_text(picture.cells(puzzle, board), columns) if board.size <= SHOWN_CELLS else None
    text = Text.assemble(f"Slide: {puzzle}\n\n", shown or "Too large to show here: add -o board.png or --json.", "\n\n")
    text.append(summary[0], "bold")
    lines = [printable(line) for line in summary[1:]]
    if moves is not None and len(moves.tiles) > _SHOWN_STEPS and not steps:
        lines += ["", "Too many moves to show here: add -o moves.txt or --json."]
    elif moves is not None and len(moves.tiles):
        lines += ["", f"Tiles go:     {moves.moves}", f"Blank goes:   {moves.blank_moves}"]
        lines.append(f"Tile numbers: {' '.join(map(str, moves.tiles.tolist()))}")
        if stages:
            lines += ["", "Stages, with the ways that the tiles go:", *_stage_lines(moves, stages)]
        if steps and len(moves.tiles) <= _LISTED_STEPS:
            lines += ["", *_step_lines(puzzle, moves)]
        elif steps:
            lines += ["", "Too many moves to list here: add -o moves.csv."]
    text.append("".join(f"\n{line}" for line in lines))
    return text


def _stage_lines(moves: Moves, stages: Sequence[Stage]) -> Iterator[str]:
    names, start = [printable(picture.stage_text(stage)) for stage in stages], 0
    width = max(map(len, names))
    for name, stage in zip(names, stages, strict=True):
        yield f"{name:<{width}} {stage.steps:>4}  {spelled(moves.directions[start : start + stage.steps])}"
        start += stage.steps


def _step_lines(puzzle: Puzzle, moves: Moves) -> Iterator[str]:
    total = len(moves.tiles)
    starts = run_starts(moves.directions).tolist() if puzzle.metric == "multi" else range(total)
    for number, (start, end) in enumerate(pairwise([*starts, total]), start=1):
        tiles = ", ".join(map(str, moves.tiles[start:end].tolist()))
        yield f"{number:>{len(str(len(starts)))}}. slide {tiles} {WAYS[moves.directions[start]]}"
