"""A vector that the objective holds only through its entries is found entry by entry."""

from symsml.deriving.forms.arithmetic import summed, times, transposed
from symsml.deriving.forms.parts import fresh_index, mapped, parts, subterms, vectorised
from symsml.deriving.forms.products import is_ones
from symsml.deriving.optima.programs import Program
from symsml.deriving.rewriting.facts import Facts
from symsml.deriving.rules.finishing import finished
from symsml.deriving.rules.slopes import Variable
from symsml.terms import ONE, Array, Entry, Fold, MatMul, Symbol, Term


def by_entries(program: Program) -> None:
    """Puts a general entry in the place of each such variable of the program."""
    variables: list[Variable] = []
    for variable in program.variables:
        folds = [part for part in subterms(program.objective) if isinstance(part, Fold)]
        fold = next((fold for fold in folds if Entry(variable, fold.index) in subterms(fold)), None)
        if fold and variable.shape.is_column and not variable.shape.is_scalar:
            objective = _in_entries(program.objective, variable, fold.index)
            if not any(variable in parts(part) and not isinstance(part, Entry) for part in subterms(objective)):
                program.objective = objective
                program.constraints = [
                    c._replace(statement=c.statement.map(lambda side: _in_entries(side, variable, fold.index)))  # noqa: B023
                    for c in program.constraints
                ]
                variable = Entry(variable, fold.index)
        variables.append(variable)
    program.variables = variables


def _in_entries(term: Term, vector: Term, index: Symbol) -> Term:
    """With aᵀv as a sum."""
    if isinstance(term, MatMul) and len(term.factors) == 2 and term.shape.is_scalar:
        sides = [transposed(term.factors[0]), term.factors[1]]
        if vector in sides and index.name not in term.free:
            cells = [ONE if is_ones(side) else Entry(side, index) for side in sides]
            return summed(index, ONE, vector.shape.rows, times(*cells))
    return mapped(term, lambda part: _in_entries(part, vector, index))


def whole(asked: Term, variable: Variable, value: Term, facts: Facts) -> Term:
    """The vector that was asked for, from the value of its general entry."""
    if asked == variable or not isinstance(variable, Entry):
        return value
    assert isinstance(variable.row, Symbol)
    cells = Array(variable.row, fresh_index(value.free), asked.shape, value)
    vector = vectorised(value, variable.row, asked.shape.rows)
    return finished(vector, facts) if vector is not None else facts.normal(cells) or cells
