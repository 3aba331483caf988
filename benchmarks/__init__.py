"""Benchmarks: `python -m benchmarks DATA [SUITE ...]`."""
