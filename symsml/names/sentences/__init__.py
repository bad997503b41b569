"""Givens in the words of papers, restated as the formulas and properties that the readers know."""
