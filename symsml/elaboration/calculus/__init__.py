"""Derivatives, integrals, limits, optima and proportions: all that makes a symbol vary."""
