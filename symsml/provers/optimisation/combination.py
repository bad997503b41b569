"""Asks Z3 whether many facts about normal forms contradict each other, where only a few of them are needed.

The facts are nearly linear once the parameters (step sizes, constants) have values. So the parameters are given values,
a small set of facts that clash there is picked, and only that set is put to the complete procedure with the parameters
free. If it can be met, its parameters are the next values to try.
Trusted: Z3's answer `unsat` for some of the facts. The values and the picking can only lose proofs.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from symsml.algebra import Algebra, Poly
from symsml.algebra.poly import ANY_SIGN, NEGATIVE, NIL, POSITIVE, Atom
from symsml.algebra.powers import GROUP
from symsml.algebra.signs import Fact
from symsml.budget import Budget
from symsml.errors import BudgetSpent, Undecided
from symsml.provers.order.smt import Clause, Script, cleared
from symsml.terms import Compare, Or, Statement

_SIGNS = {"=": NIL, "≠": NEGATIVE | POSITIVE, "<": NEGATIVE, "≤": NEGATIVE | NIL, ">": POSITIVE, "≥": POSITIVE | NIL}
_ROUNDS, _FEW_VARIABLES = 6, 7
_RESOURCES, _RESOURCES_PER_STEP, _STEPS_PER_CALL = 400_000, 150, 100


def clause_of(algebra: Algebra, statement: Statement) -> Clause | None:
    """A comparison of scalars, or a choice of them, in normal forms. None for anything else."""
    literals = []
    for part in statement.parts if isinstance(statement, Or) else (statement,):
        if not (isinstance(part, Compare) and part.relation in _SIGNS and part.shape.is_scalar):
            return None
        try:
            literals.append(Fact(algebra.scalar(part.left) - algebra.scalar(part.right), _SIGNS[part.relation]))
        except BudgetSpent:
            raise
        except Undecided:
            return None
    return tuple(literals)


def follows(goal: Fact, facts: Iterable[Clause], quantities: frozenset[str], budget: Budget) -> bool:
    """Whether the facts imply the goal. An atom that mentions none of the names in `quantities` may be a parameter."""
    import z3

    clauses = [(Fact(goal.poly, ANY_SIGN & ~goal.signs),), *facts]
    atoms = _atoms(literal.poly for clause in clauses for literal in clause)
    clauses += [(Fact(atom.poly, atom.poly.sign),) for atom in atoms if atom.poly.sign != ANY_SIGN]
    clauses = [tuple(map(cleared, clause)) for clause in dict.fromkeys(clauses)]
    script = Script(clauses)
    budget.spend(_STEPS_PER_CALL + len(script.text) // 100)
    session = _Session(z3.Context(), budget)
    formulas = list(z3.parse_smt2_string(script.text, ctx=session.context))
    if len(script.variables) <= _FEW_VARIABLES and (answer := session.decide(formulas)[0]) != z3.unknown:
        return bool(answer == z3.unsat)
    scaling = _scaling(literal.poly for clause in clauses for literal in clause)
    names = [f"{mark}{int(atom)}" for atom in scaling if quantities.isdisjoint(atom.head.names) for mark in "ar"]
    parameters = [z3.Real(name, session.context) for name in names if name in script.variables]
    light = [clause for clause in clauses if all(quantities.isdisjoint(fact.poly.names) for fact in clause)]
    needed = list(z3.parse_smt2_string(Script(light).text, ctx=session.context))
    # Values in general position make the first choice of facts likely to be the last.
    apart = [z3.Distinct(*parameters, *[z3.RealVal(k, session.context) for k in ("0", "1", "2", "1/2")])]
    answer, model = session.decide(needed + apart)
    answer, model = (answer, model) if answer == z3.sat else session.decide(needed)
    for _ in range(_ROUNDS):
        if answer != z3.sat:
            break
        values = [(each, model.eval(each, model_completion=True)) for each in parameters]
        values = [(each, value) for each, value in values if z3.is_rational_value(value)]
        core = session.core(z3.substitute(z3.And(formulas), *values).children() if values else formulas)
        if not core or not values:
            return bool(core)
        needed += [formulas[place] for place in core]
        answer, model = session.decide(needed)
    return bool(answer == z3.unsat)


def _atoms(polys: Iterable[Poly]) -> list[Atom]:
    found = dict.fromkeys(atom for poly in polys for atom in poly.atoms)
    inner = [atom.operands[0] for atom in found if atom.kind is GROUP]
    return list(dict.fromkeys([*found, *(_atoms(inner) if inner else ())]))


def _scaling(polys: Iterable[Poly]) -> list[Atom]:
    """The atoms that are multiplied by something or raised to a power."""
    monomials = [monomial for poly in polys for monomial in poly.terms if monomial]
    return _atoms(atom.poly for each in monomials if each[1:] or each[0][1] != 1 for atom, _ in each)


class _Session:
    def __init__(self, context: Any, budget: Budget) -> None:
        self.context, self.budget, self.spent = context, budget, 0

    def _check(self, solver: Any, *assumptions: Any) -> Any:
        solver.set("rlimit", _RESOURCES)
        solver.set("ctrl_c", False)  # Z3 would swallow it.
        answer = solver.check(*assumptions)
        statistics = solver.statistics()
        spent = statistics.get_key_value("rlimit count") if "rlimit count" in statistics.keys() else self.spent  # noqa: SIM118
        self.budget.spend(_STEPS_PER_CALL + max(0, spent - self.spent) // _RESOURCES_PER_STEP)
        self.spent = spent
        return answer

    def decide(self, formulas: Sequence[Any]) -> tuple[Any, Any]:
        """Z3's answer, and a model if there is one."""
        import z3

        for tactic in ("qfnra-nlsat", "smt"):
            solver = z3.Tactic(tactic, self.context).solver()
            solver.add(formulas)
            if (answer := self._check(solver)) != z3.unknown:
                break
        return answer, solver.model() if answer == z3.sat else None

    def core(self, formulas: Sequence[Any]) -> list[int]:
        """The places of a few formulas that contradict each other, or none."""
        import z3

        solver = z3.SimpleSolver(ctx=self.context)
        solver.set("core.minimize", True)
        switches = [z3.Bool(str(place), self.context) for place in range(len(formulas))]
        solver.add([z3.Implies(switch, formula) for switch, formula in zip(switches, formulas, strict=True)])
        if self._check(solver, *switches) != z3.unsat:
            return []
        return sorted(int(switch.decl().name()) for switch in solver.unsat_core())
