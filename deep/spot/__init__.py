"""Spotters: methods that find and read words in one step."""
