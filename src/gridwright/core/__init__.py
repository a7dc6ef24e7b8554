"""What every family shares. Nothing here knows any family, and nothing here is public by this path."""
