"""Make four chunks of an endless road map, each on its own, and show that they join."""

import numpy as np

from gridwright import tiles

SEED = 7
PROBLEM = tiles.Problem("10x16", "roads", connected=True)


def chunk_at(row, column):
    return tiles.sample(tiles.chunk(PROBLEM, row, column, seed=SEED), density=0.4, seed=SEED).solution


world = np.block([[chunk_at(row, column) for column in range(2)] for row in range(2)])
for row in world:
    print("".join(" ╵╶└╷│┌├╴┘─┴┐┤┬┼"[tile] + " ─"[tile >> 1 & 1] for tile in row))
