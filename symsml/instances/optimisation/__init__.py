"""Particular functions and sets, on which claims about unspecified ones are tried."""
