"""Making puzzles: `paths` bends a path at random, `attempts` makes a puzzle of it, and `runs` holds `generate`."""
