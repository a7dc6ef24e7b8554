"""Speed and memory, measured beside peers in the same run. `python -m benchmarks --help` says how to run them."""
