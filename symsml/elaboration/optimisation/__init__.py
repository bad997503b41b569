"""Givens about unspecified functions and sets, as terms."""
