"""Verdicts on claims whose givens describe functions or sets."""
