"""Asks Z3 whether clauses about normal forms contradict each other, with each atom as a real variable.

A clause is a disjunction that is read from the left: each literal is defined wherever those before it fail. So its
denominators can be cleared. A clause of too high a degree is left out, which can only lose proofs.
Trusted: Z3's answer `unsat`.
"""

from collections.abc import Sequence
from functools import lru_cache
from math import lcm

from symsml.algebra.factoring import divide_out
from symsml.algebra.poly import ANY_SIGN, NEGATIVE, NIL, NONNEGATIVE, NONZERO, POSITIVE, Atom, Exponent, Monomial, Poly
from symsml.algebra.powers import GROUP, PRIME
from symsml.algebra.rebuild import is_total
from symsml.algebra.signs import Fact
from symsml.budget import Budget

Clause = tuple[Fact, ...]

_HIGHEST_DEGREE = 12
_STEPS_PER_CALL, _RESOURCES_PER_STEP = 700, 15
# Z3's procedures, each with the highest degree at which it keeps to the limit on resources: a complete one, and then
# one that copes with more variables.
_TACTICS, _RESOURCE_LIMIT = (("qfnra-nlsat", _HIGHEST_DEGREE), ("smt", 8)), 30_000
# Z3 does not count its work on algebraic numbers, and can spend minutes there. Within its limit it needs far less.
_MOST_MILLISECONDS = 3_000
_TESTS = {NIL: "(= {0} 0.0)", POSITIVE: "(> {0} 0.0)", NEGATIVE: "(< {0} 0.0)"}
_INTEGER_TESTS = {NIL: "(= {0} 0.0)", POSITIVE: "(>= {0} 1.0)", NEGATIVE: "(<= {0} (- 1.0))"}
_TESTS |= {ANY_SIGN & ~signs: f"(not {test})" for signs, test in _TESTS.items()} | {0: "false", ANY_SIGN: "true"}
_INTEGER_TESTS = _TESTS | _INTEGER_TESTS | {NONZERO: "(or (>= {0} 1.0) (<= {0} (- 1.0)))"}


def contradictory(clauses: Sequence[Clause], budget: Budget) -> bool:
    script = Script([tuple(map(cleared, clause)) for clause in dict.fromkeys(clauses)])
    budget.spend(_STEPS_PER_CALL + len(script.text) // 50)
    for tactic in [tactic for tactic, degree in _TACTICS if script.degree <= degree]:
        if (answer := _is_unsatisfiable(script.text, tactic)) is not None:
            return answer
        budget.spend(_RESOURCE_LIMIT // _RESOURCES_PER_STEP)
    return False


@lru_cache(maxsize=512)
def _is_unsatisfiable(text: str, tactic: str) -> bool | None:
    """None if Z3 gives up. A new context takes milliseconds, but in a used one the answer may depend on the past."""
    import z3

    context = z3.Context()
    solver = z3.Tactic(tactic, context).solver()
    solver.set("rlimit", _RESOURCE_LIMIT)
    solver.set("timeout", _MOST_MILLISECONDS)
    solver.set("ctrl_c", False)  # Z3 would swallow it.
    solver.add(z3.parse_smt2_string(text, ctx=context))
    answer = solver.check()
    return None if answer == z3.unknown else bool(answer == z3.unsat)


def cleared(literal: Fact) -> Fact:
    """The literal times a positive product of its denominators."""
    poly = literal.poly
    while True:
        depths: dict[Atom, Exponent] = {}
        for atom, exponent in [factor for monomial in poly.terms for factor in monomial if factor[1] < 0]:
            signed = exponent.denominator == 1 and not atom.poly.is_surely(POSITIVE | NIL)
            depths[atom] = min(depths.get(atom, 0), exponent - exponent % 2 if signed else exponent)
        if not depths:
            return Fact(poly, literal.signs)
        poly = divide_out(poly, depths)


class Script:
    """The clauses in SMT-LIB. An atom with fractional exponents has a second variable, for a root of it."""

    def __init__(self, clauses: list[Clause]) -> None:
        self.roots: dict[Atom, int] = {}
        self.variables: dict[str, None] = {}
        for clause in clauses:
            for literal in clause:
                self._note_roots(literal.poly)
        degrees = {c: max((self._degree(m) for f in c for m in f.poly.terms), default=0) for c in clauses}
        kept = [clause for clause, degree in degrees.items() if degree <= _HIGHEST_DEGREE]
        self.degree = max((degrees[clause] for clause in kept), default=0)
        lines = [f"(or false {' '.join(map(self._literal, clause))})" for clause in kept]
        for atom, order in self.roots.items():
            if 1 < order <= _HIGHEST_DEGREE and self._degree_of(atom) <= _HIGHEST_DEGREE:
                root, whole = self._variable(f"r{int(atom)}"), self._atom(atom)
                elsewhere = "false" if atom.poly.is_surely(NONNEGATIVE) and is_total(atom.poly) else f"(< {whole} 0.0)"
                lines += [f"(>= {root} 0.0)", f"(or {elsewhere} (= (* {' '.join([root] * order)}) {whole}))"]
        declarations = [f"(declare-const {name} Real)" for name in self.variables]
        self.text = "\n".join([*declarations, *[f"(assert {line})" for line in lines]])

    def _note_roots(self, poly: Poly) -> None:
        for monomial in poly.terms:
            for atom, exponent in monomial:
                if atom.kind is GROUP and atom not in self.roots:
                    self._note_roots(atom.operands[0])
                self.roots[atom] = lcm(self.roots.get(atom, 1), exponent.denominator)

    def _degree(self, monomial: Monomial) -> Exponent:
        return sum(e // 1 * self._degree_of(atom) + e % 1 * self.roots[atom] for atom, e in monomial)

    def _degree_of(self, atom: Atom) -> Exponent:
        return max(map(self._degree, atom.operands[0].terms)) if atom.kind is GROUP else 1

    def _literal(self, literal: Fact) -> str:
        return (_INTEGER_TESTS if literal.poly.is_integer else _TESTS)[literal.signs].format(self._poly(literal.poly))

    def _poly(self, poly: Poly) -> str:
        products = []
        for monomial, c in poly.terms.items():
            number = f"(/ {abs(c.p)}.0 {c.q}.0)"
            factors = [number if c > 0 else f"(- {number})"]
            for atom, exponent in monomial:
                assert exponent > 0
                factors += [self._atom(atom) for _ in range(exponent // 1)]
                factors += [self._variable(f"r{int(atom)}") for _ in range(int(exponent % 1 * self.roots[atom]))]
            products.append(f"(* 1.0 {' '.join(factors)})")
        return f"(+ 0.0 0.0 {' '.join(products)})"

    def _atom(self, atom: Atom) -> str:
        if atom.kind is GROUP:
            return self._poly(atom.operands[0])
        return f"{atom.head.data}.0" if atom.kind is PRIME else self._variable(f"a{int(atom)}")

    def _variable(self, name: str) -> str:
        self.variables[name] = None
        return name
