"""Deep text detectors."""
