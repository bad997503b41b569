"""Rigorous values of spectra and of functions of matrices."""
