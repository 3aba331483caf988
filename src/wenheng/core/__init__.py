"""What every layer stands on, and that knows nothing of text."""
