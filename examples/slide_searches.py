"""Compare searches on one of the two hardest 3x3 boards."""

from gridwright import slide

puzzle = slide.read("8 6 7/2 5 4/3 0 1")
heuristics = ["misplaced", "manhattan", "linear-conflict", "pdb"]
searches = [("bfs", None), *(("astar", name) for name in heuristics), *(("ida", name) for name in heuristics[1:])]

print(f"{'method':8}{'heuristic':17}{'moves':>6}{'expanded':>10}{'held':>9}")
for method, heuristic in searches:
    answer = slide.solve(puzzle, method=method, heuristic=heuristic)
    print(f"{method:8}{heuristic or '':17}{answer.value:6}{answer.expanded:10,}{answer.peak_states:9,}")
