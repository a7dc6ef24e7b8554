"""Making boards: `scramble` and `apply`."""

import time
from collections.abc import Sequence
from functools import lru_cache
from typing import Unpack

import numpy as np

from gridwright.core import limits
from gridwright.core.arrays import Int32Grid, Int64s, UInt8s
from gridwright.core.budget import Budget, Resources, whole_number
from gridwright.core.errors import IllegalSolutionError, InputError
from gridwright.slide.answers import Replay, Scramble
from gridwright.slide.formats import solved_puzzle
from gridwright.slide.notation import read_moves
from gridwright.slide.position import NO_CELL, Position, neighbours_of
from gridwright.slide.record import Record
from gridwright.slide.rules import (
    OFFSETS,
    OPPOSITE,
    BoardLike,
    Moves,
    Puzzle,
    cells_of,
    opposite,
    play,
    reaches,
    require_puzzle,
    run_starts,
)
from gridwright.slide.solve import LONG_TIME_LIMIT, prepare

_LISTED_CELLS = 10
_SEARCHED_CELLS = 16
_FARTHEST = 100_000


def apply(puzzle: Puzzle, moves: str | Sequence[int], *, notation: str | None = None) -> Replay:
    """The board after `moves`.

    Parameters
    ----------
    moves
        Letters with counts, such as `R2D3`, or the numbers of the tiles to slide.
    notation
        `tile` (letters are the ways that the tiles go; the default), `blank` (the ways that it goes) or `numbers`.

    Raises
    ------
    InputError
        If the moves cannot be read, or one of them is impossible.

    Examples
    --------
    >>> apply(Puzzle([[1, 2, 3], [4, 5, 0]]), "R2D").board.tolist()
    [[0, 2, 3], [1, 4, 5]]
    """
    require_puzzle(puzzle)
    started = time.perf_counter()
    try:
        directions = read_moves(puzzle.board, moves, notation)
        board, tiles = play(puzzle.board, directions)
    except IllegalSolutionError as error:
        read_as = "letters are read as the ways that the tiles go, unless the notation is `blank`"
        raise InputError(
            f"illegal move: {error}{f' ({read_as})' * (notation is None and 'step' in str(error))}"
        ) from None
    seconds = time.perf_counter() - started
    return Replay(problem=puzzle, moves=Moves(tiles, directions), board=board, complete=True, seconds=seconds)


def scramble(
    rows: int,
    cols: int,
    *,
    goal: str | BoardLike = "blank-last",
    metric: str = "single",
    distance: int | None = None,
    seed: int | np.random.Generator | None = None,
    time_limit: float | None = LONG_TIME_LIMIT,
    **resources: Unpack[Resources],
) -> Scramble:
    """A random solvable board; every one is as likely as any other.

    Parameters
    ----------
    distance
        The exact length of its shortest solution. Up to ten cells, every such board is as likely as any other.
        Beyond, the board comes from a random walk, and proving the distance takes a search.
    seed
        A number, or a NumPy generator to draw from. By default every call gives another board.
    time_limit, memory_limit, workers, progress, stop
        As for `solve`, for that search.

    Raises
    ------
    InputError
        If no board is that far from the goal. Beyond ten cells, only the time limit ends the search for one.

    Examples
    --------
    >>> scramble(2, 2, distance=6).board.tolist()
    [[0, 3], [2, 1]]
    """
    rows, cols = whole_number(rows, "the number of rows", 1), whole_number(cols, "the number of columns", 1)
    limits.require_within(rows * cols, limits.GRID_CELLS, "cells")
    solved = solved_puzzle(rows, cols, goal, metric)
    if not (seed is None or isinstance(seed, np.random.Generator)):
        seed = whole_number(seed, "the seed", 0)
    random, budget = np.random.default_rng(seed), Budget(time_limit, **resources)

    def result(board: Int32Grid, reached: int | None) -> Scramble:
        puzzle = Puzzle(board, solved.goal, metric)
        return Scramble(problem=puzzle, distance=reached, complete=reached == distance, seconds=budget.seconds)

    if distance is None:
        return result(_uniform(solved.goal, random), None)
    wanted = whole_number(distance, "the distance", 0)
    limits.require_within(wanted, _FARTHEST, "moves of distance")
    if 1 in solved.goal.shape:
        return result(_on_a_line(solved, wanted, random), wanted)
    if solved.goal.size <= _LISTED_CELLS:
        return result(_from_the_list(solved, wanted, random), wanted)
    return budget.run(lambda: result(*_by_walking(solved, wanted, random, budget)))


def _too_far(solved: Puzzle, farthest: int) -> InputError:
    return InputError(f"no board ({solved}) is more than {farthest} moves from the goal")


def _uniform(goal: Int32Grid, random: np.random.Generator) -> Int32Grid:
    if 1 in goal.shape:
        return np.insert(goal[goal > 0], random.integers(goal.size), 0).reshape(goal.shape)
    board = random.permutation(goal.size).astype(np.int32).reshape(goal.shape)
    if not reaches(board, goal):  # Swapping tiles 1 and 2 pairs each unsolvable board with one solvable.
        board.flat[cells_of(board)[1:3]] = 2, 1
    return board


def _on_a_line(solved: Puzzle, distance: int, random: np.random.Generator) -> Int32Grid:
    goal = solved.goal
    distances = abs(np.arange(goal.size) - goal.argmin()).clip(max=1 if solved.metric == "multi" else goal.size)
    if distance > distances.max():
        raise _too_far(solved, int(distances.max()))
    return np.insert(goal[goal > 0], random.choice(np.flatnonzero(distances == distance)), 0).reshape(goal.shape)


def _from_the_list(solved: Puzzle, distance: int, random: np.random.Generator) -> Int32Grid:
    goal = solved.goal
    layers = layers_of(len(goal), goal.shape[1], int(goal.argmin()), solved.metric)
    if distance >= len(layers):
        raise _too_far(solved, len(layers) - 1)
    homes = random.choice(layers[distance]) >> 4 * np.arange(1, goal.size + 1) & 15
    return np.asarray(goal.ravel()[homes].reshape(goal.shape))


@lru_cache(maxsize=2)
def layers_of(rows: int, cols: int, home: int, metric: str) -> list[Int64s]:
    """All boards by their distance. In hexadecimal, the last digit is the blank's cell, and the others a position."""
    neighbours = neighbours_of(rows, cols).reshape(-1, 4).astype(np.int64)
    layers = [np.array([home + sum(cell << 4 * (cell + 1) for cell in range(rows * cols))])]
    while True:
        found = []
        for step in range(4):
            boards = layers[-1]
            for _ in range(max(rows, cols) - 1 if metric == "multi" else 1):
                boards = boards[neighbours[boards & 15, step] != NO_CELL]
                blanks, sources = boards & 15, neighbours[boards & 15, step]
                swap = (boards >> 4 * (sources + 1) & 15) ^ home
                boards = boards ^ swap << 4 * (sources + 1) ^ swap << 4 * (blanks + 1) ^ blanks ^ sources
                found.append(boards)
        met = np.sort(np.concatenate(found))
        new = np.setdiff1d(met[np.diff(met, prepend=-1) > 0], np.concatenate(layers[-2:]), assume_unique=True)
        if not len(new):
            return layers
        layers.append(new)


def _by_walking(solved: Puzzle, distance: int, random: np.random.Generator, budget: Budget) -> tuple[Int32Grid, int]:
    """Walk on from the farthest board yet, and solve. The end of a shortest solution is itself a shortest one."""
    board, reached = solved.goal, 0
    while reached < distance and not budget.spent:
        walk = _walk(Position.of(Puzzle(board, solved.goal)), distance - reached + int(random.integers(8)), random)
        farther, _ = play(board, opposite(walk))
        record = Record(Position.of(Puzzle(farther, solved.goal)).standard(), solved.metric, budget)
        if not record.bound:
            continue
        prepare(budget)
        from gridwright.slide import strategy

        strategy.run(record, "auto", None, 1, 0, prove=True, builds_large=False)
        if record.proven and record.steps is not None and record.bound >= reached:
            directions, reached = opposite(record.position.original(record.steps)), min(record.bound, distance)
            starts = run_starts(directions) if solved.metric == "multi" else np.arange(len(directions))
            board, _ = play(farther, directions[: starts[record.bound - reached]])
    return board, reached


def _walk(position: Position, length: int, random: np.random.Generator) -> UInt8s:
    """Random steps that never turn back. On a large board they take tiles away from home, which keeps proofs easy."""
    board, blank, cols = position.grid.ravel().tolist(), position.blank, position.cols
    neighbours, steps = neighbours_of(position.rows, cols), list[int]()
    for _ in range(length):
        exits = enumerate(neighbours[4 * blank : 4 * blank + 4].tolist())
        choices = [(step, cell) for step, cell in exits if cell != NO_CELL and steps[-1:] != [step ^ OPPOSITE]]
        if len(board) > _SEARCHED_CELLS:
            choices = [
                (step, cell)
                for step, cell in choices
                if np.dot(OFFSETS[step], np.subtract(divmod(board[cell], cols), divmod(cell, cols))) >= 0
            ] or choices
        step, cell = choices[random.integers(len(choices))]
        board[blank], blank = board[cell], cell
        steps.append(step)
    return np.array(steps, np.uint8)
