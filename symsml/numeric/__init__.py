"""Terms as functions of NumPy arrays. No source code is generated, so no name is ever evaluated."""
