"""Scoring protocols and benchmarks."""
