"""Classical text detectors."""
