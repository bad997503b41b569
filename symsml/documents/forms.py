"""A claim that is checked in a step's place."""

from dataclasses import dataclass

from symsml.documents.findings import Premise

CONVENTION = "a convention of documents"
ROUNDED = Premise("decimals are rounded", CONVENTION)


@dataclass(frozen=True)
class Form:
    """`premises` say why it shows the step, and `given` is what it needs beyond the document's facts.

    Opaque atoms depend on the `varying` symbols. If the claim is only a part of the step, `whole` is the step, and the
    part must hold for all values of the names that are `bound` around it. `has_values` means that numbers from
    earlier lines were put in.
    """

    claim: str
    premises: tuple[Premise, ...] = ()
    given: tuple[str, ...] = ()
    varying: tuple[str, ...] = ()
    whole: str = ""
    bound: frozenset[str] = frozenset()
    has_values: bool = False

    @property
    def cites_lines(self) -> bool:
        return any(premise.origin.startswith(("line", "cell")) for premise in self.premises)
