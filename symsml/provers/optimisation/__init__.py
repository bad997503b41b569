"""Proofs from hypotheses that hold at every point or at every step."""
