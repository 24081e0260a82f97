"""Classical word recognizers."""
