"""Orders of growth, and sums and optima over named sets."""
