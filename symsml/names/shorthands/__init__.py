"""Notation that stands for something longer, such as dots or a law under a mean, and how it is written out."""
