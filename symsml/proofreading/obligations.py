"""All that is needed to judge one step. It holds no place in a file, so it is the key under which verdicts are kept."""

from dataclasses import field, replace

from symsml.discourse.caveats import Caveat
from symsml.discourse.defaults import Default
from symsml.discourse.facts import Fact, Trait
from symsml.discourse.planning import Step
from symsml.discourse.quantities import has_density
from symsml.discourse.roles import Role
from symsml.inference.evidence import Environment, SymbolTable
from symsml.names.spelling import letter
from symsml.syntax.building import listed
from symsml.syntax.standard_symbols import is_undefined
from symsml.syntax.tree import Syntax
from symsml.terms.base import ValueRecord

_MOST_SIDES = 6
_SIGNS = {r"\equiv": "=", ":=": "=", "=:": "="}


class Obligation(ValueRecord):
    """`texts` are the two sides as written, into which a repair points. `sides` are the chain's first and nearest."""

    left: Syntax
    sign: str
    right: Syntax
    texts: tuple[str, str]
    role: Role
    display: bool
    facts: tuple[Fact, ...]
    environment: Environment
    sides: tuple[Syntax, ...]
    caveats: frozenset[Caveat] = frozenset()
    doubted: tuple[Default, ...] = ()
    is_probe: bool = False  # Only whether it holds is asked, so no repair is sought.
    claim: Syntax = field(init=False, compare=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "claim", listed(_SIGNS.get(self.sign, self.sign), [self.left, self.right]))

    @property
    def has_densities(self) -> bool:
        return has_density(self.claim)

    @property
    def undefined_symbols(self) -> list[str]:
        """The commands in the claim that have no definition, and were taken as symbols because of their use."""
        return sorted(text for text in map(letter, self.claim.names) if is_undefined(text))

    @property
    def is_equation(self) -> bool:
        return _SIGNS.get(self.sign, self.sign) == "="


def obligation_of(step: Step, table: SymbolTable, last: Step | None = None) -> Obligation | None:
    """None if a side could not be read. With `last`, the claim runs from this step's left side to that one's right."""
    left, right = step.sides[0], (last or step).sides[1]
    if left.tree is None or right.tree is None or step.statement is None:
        return None
    statement = step.statement
    facts = tuple(replace(entry.fact, recent=True) if entry in step.recent else entry.fact for entry in step.entries)
    nearest = statement.sides[max(0, step.index - 1) : step.index + _MOST_SIDES - 2]
    sides = tuple(dict.fromkeys(side.tree for side in (statement.first, *nearest) if side.tree is not None))
    return Obligation(
        left.tree,
        statement.signs[step.index],
        right.tree,
        (left.text, right.text),
        step.role,
        step.passage.formula.display,
        facts,
        table.environment(step.section, [*sides, right.tree, *(fact.statement for fact in facts)]),
        sides,
        step.caveats | {Caveat.PROPERTY for fact in facts if fact.trait is Trait.RESTRICTED},
        step.doubted,
    )
