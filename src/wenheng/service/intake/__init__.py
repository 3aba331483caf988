"""Ways in for items: batches, feeds and uploaded files."""
