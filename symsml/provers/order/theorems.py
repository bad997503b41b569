"""The instances of named theorems that bear on a goal. Each one holds almost surely, whatever the goal."""

from collections.abc import Callable, Iterable, Iterator

from symsml.algebra.entries import places
from symsml.algebra.poly import ANY_SIGN, Atom, Poly
from symsml.algebra.signs import Fact
from symsml.errors import attempt
from symsml.provers.order.arithmetic import rewritten
from symsml.provers.order.averages import bounded_terms, cauchy_schwarz, jensen
from symsml.provers.order.axioms import is_maximum
from symsml.provers.order.inner_products import (
    eigenvalue_signs,
    entry_bounds,
    inner_products,
    norm_bounds,
    right_angles,
)
from symsml.provers.order.matrix_bounds import diagonal_bounds, kernel_forms, spectral_bounds
from symsml.provers.order.measures import measures_of, outer_atoms
from symsml.provers.order.parts import parts_of
from symsml.provers.order.smt import Clause
from symsml.provers.order.structure import Structure
from symsml.provers.order.tails import sub_gaussian_bounds, tail_bounds
from symsml.provers.prover import Prover
from symsml.terms import Det, Expectation, Fold, MatMul, Node, Term, Trace
from symsml.terms.base import cached

Theorem = Callable[[Structure, list[Term]], Iterator[Clause]]
_STEPS = 12_000
_ON_TERMS: list[tuple[str, Theorem, int]] = [
    ("Pythagoras", right_angles, 0),
    ("Cauchy-Schwarz", inner_products, 0),
    ("bounds on norms", norm_bounds, 0),
    ("tail bounds", tail_bounds, 2),
    ("Hoeffding's bounds", sub_gaussian_bounds, 1),
    ("bounds on traces and determinants", spectral_bounds, 2),
    ("definiteness", diagonal_bounds, 0),
]


class Theorems:
    def __init__(self, prover: Prover, claim: Node) -> None:
        self.prover, self.algebra, self.claim, self.structure = prover, prover.algebra, claim, Structure(prover)
        self._on_terms: dict[Theorem, list[Clause]] = {}

    @cached
    def parts(self) -> list[Term]:
        return parts_of(self.prover, self.claim)

    def signs(self, goals: list[Poly]) -> list[Clause]:
        """The signs of the norms, variances and determinants in the problem, which expanding them hides."""
        entries = self._collect(entry_bounds(self.algebra, self.parts, places(goals[-1])))
        eigenvalues = self._collect(eigenvalue_signs(self.structure, goals[-1]))
        return self._relevant(self._signs + entries, self._atoms(goals)) + eigenvalues

    def instances(self, goals: list[Poly]) -> Iterator[tuple[str, list[Clause]]]:
        atoms = self._atoms(goals)
        measures = measures_of(self.algebra, outer_atoms(goals[0])) or measures_of(
            self.algebra, atoms if any(map(is_maximum, atoms)) else ()
        )
        bodies = {m: [body for atom in atoms for body in m.bodies(atom)] for m in measures}
        # With each theorem: how many sums and means an instance may bring in.
        theorems: list[tuple[str, Iterable[Clause], int]] = [
            ("bounds on the terms", (c for m in measures for c in bounded_terms(m, bodies[m], atoms)), 0),
            ("Cauchy-Schwarz", (c for m in measures for c in cauchy_schwarz(m, bodies[m])), 1),
            ("Jensen's inequality", (c for m in measures for c in jensen(self.prover, m, bodies[m], goals[-1])), 0),
            ("definiteness", kernel_forms(self.structure, self.parts, goals[-1]), 0),
        ]
        for name, clauses, spare in theorems:
            if found := self._relevant(self._collect(clauses), atoms, spare):
                yield name, found
        for name, theorem, spare in _ON_TERMS if any(a.head.private or a.kind.averages for a in atoms) else ():
            if theorem not in self._on_terms:
                self._on_terms[theorem] = self._collect(theorem(self.structure, self.parts))
            if found := self._relevant(self._on_terms[theorem], atoms, spare):
                yield name, found

    @cached
    def _signs(self) -> list[Clause]:
        kinds = MatMul | Trace | Det | Fold | Expectation
        parts = [part for part in self.parts if isinstance(part, kinds) and part.shape.is_scalar]
        signed = ((part, self.structure.sign(part)) for part in parts)
        return self._collect((Fact(self.algebra.scalar(part), signs),) for part, signs in signed if signs != ANY_SIGN)

    def _collect(self, clauses: Iterable[Clause]) -> list[Clause]:
        """As many as come within the budget for one theorem, with the hypotheses' equations applied."""
        found: list[Clause] = []
        with self.algebra.capped(_STEPS, "a named theorem"):
            attempt(found.extend, (tuple(Fact(rewritten(self.prover, f.poly), f.signs) for f in c) for c in clauses))
        return list(dict.fromkeys(found))

    def _atoms(self, goals: list[Poly]) -> dict[Atom, None]:
        """Those of the goals, and of the hypotheses without indices that are about the same symbols."""
        facts = [f.poly for f in self.algebra.signs.facts if not f.poly.indices and f.poly.names & goals[-1].names]
        return dict.fromkeys(atom for poly in goals + facts for atom in outer_atoms(poly))

    def _relevant(self, clauses: list[Clause], atoms: dict[Atom, None], spare: int = 0) -> list[Clause]:
        """Those whose conclusion is not plain, and brings in at most `spare` new sums and means."""

        def is_relevant(fact: Fact) -> bool:
            opaque = [atom for atom in outer_atoms(fact.poly) if atom.head.private or atom.kind.averages]
            new = sum(atom not in atoms for atom in opaque)
            return new <= spare and (not opaque or new < len(opaque)) and not fact.poly.is_surely(fact.signs)

        return [clause for clause in clauses if is_relevant(clause[-1])]
