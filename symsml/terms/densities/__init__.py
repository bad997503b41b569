"""Terms for laws that no formula specifies: their densities, sums over all values, and what may be known of them."""
