"""Term ids to counts to weights."""
