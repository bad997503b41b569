"""Solving equations on terms, by the steps that a person takes. The checker proves each step an equivalence."""
