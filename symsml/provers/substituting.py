"""A premise that gives a symbol a value lets that value stand for the symbol.

Accepts: P ⇒ C that is not random, where P has a part x = t, for a plain real symbol x that t does not hold. Unlike the
normal form's use of equations, this reaches under roots and into exponents.
"""

from symsml.provers.prover import Prover
from symsml.terms import Cases, Compare, Implies, Statement, Symbol, substitute
from symsml.terms.build import conjuncts


def by_substituting(prover: Prover, statement: Statement) -> bool:
    if not isinstance(statement, Implies) or statement.random or Cases in statement.kinds:
        return False
    premises, conclusion = conjuncts(statement.premise), statement.conclusion
    if not isinstance(conclusion, Compare) or not all(isinstance(premise, Compare) for premise in premises):
        return False
    for place in range(len(premises)):
        match premises[place]:
            case Compare("=", Symbol(indices=(), integer=False) as symbol, value) if symbol.name not in value.free:
                premises = [p if k == place else substitute(p, {symbol: value}) for k, p in enumerate(premises)]
                conclusion = substitute(conclusion, {symbol: value})
    if (premises, conclusion) == (conjuncts(statement.premise), statement.conclusion):
        return False
    inner = prover.assuming(*premises)
    # Under the premise each term has the value of the one that it replaces, and so is defined.
    inner.assume_defined(conclusion)
    return inner.proves(conclusion)
