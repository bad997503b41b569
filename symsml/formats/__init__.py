"""Files to a flat sequence of prose, boundaries and formulas, with macros expanded."""
