"""Means, probabilities and laws."""
