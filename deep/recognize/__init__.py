"""Deep word recognizers."""
