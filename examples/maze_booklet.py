"""Write booklet.pdf: twelve Train Tracks puzzles, from easy to hard, with their answers."""

from gridwright import maze

puzzles = []
for grade in ("easy", "tricky", "hard"):
    puzzles += maze.generate(8, 8, style="tracks", grade=grade, count=4)
maze.save_booklet(puzzles, "booklet.pdf")
