"""Checking one step: with which facts, in which form, and what comes of it."""
