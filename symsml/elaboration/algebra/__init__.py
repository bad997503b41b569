"""Products, powers, standard functions, matrices and sums."""
