"""Givens as hypotheses."""
