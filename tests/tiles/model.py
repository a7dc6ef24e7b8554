"""Tile filling by plain enumeration, which shares no logic with the product.

A tile is its letters, such as "NE", or "-". A fill is a dict from (row, column) to tile.
"""

import random
from functools import cache

from gridwright import tiles

STEP = {"N": (-1, 0), "E": (0, 1), "S": (1, 0), "W": (0, -1)}
OPPOSITE = dict(zip("NESW", "SWNE", strict=True))
TILES = ["".join(side for bit, side in enumerate("NESW") if number >> bit & 1) or "-" for number in range(16)]


def cells_of(problem):
    return [(row, column) for row, line in enumerate(problem.mask) for column, cell in enumerate(line) if cell]


def beside(problem, cell, side):
    (rows, cols), row, column = problem.mask.shape, cell[0] + STEP[side][0], cell[1] + STEP[side][1]
    return row % rows if "y" in problem.wrap else row, column % cols if "x" in problem.wrap else column


@cache
def fills(problem):
    """Every legal fill."""
    cells, pins = cells_of(problem), {(row, column): tile for row, column, tile in problem.pins}
    ports = {((row, column), side) for row, column, sides in problem.ports for side in sides}
    around = {cell: {side: beside(problem, cell, side) for side in STEP} for cell in cells}

    def fits(fill, cell):
        for side, other in around[cell].items():
            if other not in around and (side in fill[cell]) != ((cell, side) in ports):
                return False
            if other in fill and (side in fill[cell]) != (OPPOSITE[side] in fill[other]):
                return False
        return pins.get(cell, fill[cell]) == fill[cell]

    def extend(fill):
        if len(fill) == len(cells):
            yield fill
            return
        cell = cells[len(fill)]
        for tile in problem.tiles:
            if fits(longer := fill | {cell: tile}, cell):
                yield from extend(longer)

    return [fill for fill in extend({}) if keeps_limits(problem, fill) and is_connected(problem, fill)]


def keeps_limits(problem, fill):
    counts = [sum(tile in limit.tiles for tile in fill.values()) for limit in problem.limits]
    return all(
        limit.min <= count and (limit.max is None or count <= limit.max)
        for limit, count in zip(problem.limits, counts, strict=True)
    )


def is_connected(problem, fill):
    def reach(start, sides_of):
        found = [start]
        for cell in found:
            found += {beside(problem, cell, side) for side in sides_of(cell)} & (fill.keys() - found)
        return {cell for cell in found if fill[cell] != "-"}

    used = [cell for cell in fill if fill[cell] != "-" and problem.connected]
    return all(reach(cell, fill.get) == reach(cell, lambda _: STEP) for cell in used)


def score(problem, fill):
    return sum(problem.scores[tile] for tile in fill.values())


def fill_of(answer):
    return {(row, column): answer.grid[row][column] for row, column in cells_of(answer.problem)}


@cache
def random_problem(seed, *, rules=True, most_cells=10):
    """A small problem with a random mix of the options. Without `rules` it is not connected and has no limits."""
    dice = random.Random(seed)
    rows = dice.randint(1, 4)
    cols, wrap = dice.randint(1, most_cells // rows), dice.choice(["none"] * 4 + ["x", "y", "xy"])
    if wrap != "none":
        cols = max(1, min(cols, (most_cells - 3) // rows))
    holes = dice.choice([0, 0, 0.2])
    mask = [[dice.random() >= holes or row + column == 0 for column in range(cols)] for row in range(rows)]
    names = dice.sample(TILES, dice.randint(5, 13))
    problem = tiles.Problem(mask, names, wrap=wrap)
    cells, options = cells_of(problem), {}
    outward = [(*cell, side) for cell in cells for side in STEP if beside(problem, cell, side) not in cells]
    if dice.random() < 0.3:
        options["ports"] = dice.sample(outward, min(len(outward), dice.randint(1, 2)))
    if dice.random() < 0.2:
        options["pins"] = [(*dice.choice(cells), dice.choice(names))]
    if dice.random() < 0.4:
        spread = dice.choice([3, 3, 50, 10**9])
        options["scores"] = {name: dice.randint(-spread, spread) for name in names}
    if rules:
        options["connected"] = dice.random() < 0.6
        options["limits"] = [
            tiles.Limit(
                dice.sample(names, 3), least := dice.choice([0, 0, 1, 2]), dice.choice([None, least, least + 1])
            )
            for _ in range(dice.choice([0, 0, 1, 2]))
        ]
    return problem.replace(**options)
