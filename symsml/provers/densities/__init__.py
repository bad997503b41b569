"""Proofs about laws that no formula specifies.

A conditional density is a quotient of marginals of one joint density, a sum over a variable removes it from the only
marginal that has it, and an independence is a relation between marginals. Inequalities come from Jensen's. Densities
are taken as positive where they divide, sums and integrals as absolutely convergent, and derivatives pass under them.
"""

from symsml.provers.densities.prover import methods_of_proof

__all__ = ["methods_of_proof"]
