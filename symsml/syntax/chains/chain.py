"""What a formula is cut into."""

from __future__ import annotations

from dataclasses import dataclass, field

from symsml.formats.tokens import Token, Tokens


@dataclass
class Chain:
    """`relations[i]` stands between `sides[i]` and `sides[i + 1]`. The first side is empty if the chain is resumed.

    `lead` holds the words or arrow just before it within the formula, such as `where`. `reasons` holds what is written
    over each relation, and `remarks` the words after the chain's rows. A resumed chain is given the `head` from which
    it set out. `is_case` means that the formula lists the cases of a definition.

    A chain such as `x > 0` after "for" `is_condition`: it says when other chains hold, and is among their `conditions`.
    `opens_row` means that no other chain stands before it in its row.
    """

    lead: str = ""
    sides: list[Tokens] = field(default_factory=list)
    relations: list[Token] = field(default_factory=list)
    reasons: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    head: Tokens = ()
    is_case: bool = False
    is_condition: bool = False
    conditions: list[Chain] = field(default_factory=list)
    opens_row: bool = True

    @property
    def is_equation(self) -> bool:
        return bool(self.relations) and all(relation.text == "=" for relation in self.relations)
