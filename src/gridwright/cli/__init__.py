"""The `gridwright` command: one module per family, and what they share."""
