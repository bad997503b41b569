"""The parts of an optimisation problem: its statement, its Lagrangian, and why a stationary point is the optimum."""
