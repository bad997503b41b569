"""The notation for eigenvalues, singular values, ranks and functions of matrices."""
