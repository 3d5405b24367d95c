"""Measures depixel beside its peers: `python -m benchmarks.quality` and `benchmarks.speed`."""
