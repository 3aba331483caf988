"""Each module here has `run(corpora) -> Iterator[Line]`."""
