"""Hypotheses about unspecified functions and sets."""
