"""Data set readers, the synthetic engine, and the shipped weights and samples."""
