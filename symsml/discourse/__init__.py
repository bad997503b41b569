"""Prose and layout to steps, each with its role and with the facts that are in force where it stands."""
