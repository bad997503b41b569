"""The notation of backpropagation, restated in clauses that the rest of reading knows."""
