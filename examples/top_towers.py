"""The most top towers that fit in each small square, with the game's four tiers."""

from gridwright import towers

for side in range(2, 7):
    answer = towers.solve(towers.City.grid(side, side, weights=[0, 0, 0, 1]), time_limit=10)
    print(f"{side}x{side}: {answer.value} top towers, {answer.status}")
