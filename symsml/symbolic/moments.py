"""Means and probabilities that equal SymPy's own, and that `doit` leaves alone while a variable has no law.

SymPy's raise on a condition, and drop the outer mean of E[U E[V]] and of E[E[U | V]].
"""

from typing import Any

from sympy import stats
from sympy.core.cache import clear_cache
from sympy.stats import symbolic_multivariate_probability as multivariate
from sympy.stats.rv import RandomSymbol

from symsml.symbolic.names import law_of


class _Careful:
    """It comes before SymPy's class among the bases, and its subclass has the same name, which SymPy hashes."""

    args: tuple[Any, ...]

    def _plain(self) -> Any:
        return type(self).__bases__[1](*self.args)

    def __eq__(self, other: object) -> bool:
        return bool(self._plain() == (other._plain() if isinstance(other, _Careful) else other))

    def __hash__(self) -> int:
        return hash(self._plain())

    def _eval_subs(self, old: Any, new: Any) -> Any:
        return new if self == old else None

    def doit(self, **hints: Any) -> Any:
        has_laws = all(law_of(symbol)[0] for part in self.args for symbol in part.atoms(RandomSymbol))
        return self._plain().doit(**hints) if has_laws else self


class Expectation(_Careful, stats.Expectation):  # type: ignore[misc]
    pass


class ExpectationMatrix(_Careful, multivariate.ExpectationMatrix):  # type: ignore[misc]
    pass


class Probability(_Careful, stats.Probability):  # type: ignore[misc]
    pass


def careful(moment: Any) -> Any:
    """SymPy's own mean or probability if its `doit` is right, and otherwise an equal one of these classes."""
    own = {kind.__bases__[1]: kind for kind in (Expectation, ExpectationMatrix, Probability)}.get(type(moment))
    if own is None or not (moment.args[1:] or moment.args[0].has(stats.Expectation)):
        return moment
    # The cache would hand back an equal sum or product that holds SymPy's class.
    clear_cache()
    return own(*moment.args)
