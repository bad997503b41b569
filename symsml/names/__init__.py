"""Which symbol each name stands for: families, indices, binders, and the table of what the givens say of each."""
