"""The terms of backpropagation: named functions, stop-gradients, differentials and derivatives through time."""
