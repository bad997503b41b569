"""The shape, randomness and dependence of each symbol, from all that its section shows of it."""
