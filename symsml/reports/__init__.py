"""Presentation alone: each module writes a `Report` in one format."""
