"""Proofs about eigenvalues, singular values, ranks and functions of matrices."""
