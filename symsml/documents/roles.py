"""What a step's place in the document makes of it: a claim, a hypothesis or a definition."""

from collections.abc import Container

from symsml.documents.passages import Passage
from symsml.documents.prose import Purpose, is_case, opens_case
from symsml.documents.questions import Role
from symsml.documents.scope import Fact, Kind, Scope
from symsml.documents.statements import defined_name, hypothesis
from symsml.documents.symbols import bare_symbol, definable, names, uses, uses_in
from symsml.syntax.chains import Chain


def role_of(
    chain: Chain, index: int, passage: Passage, aim: Purpose, scope: Scope, seen: Container[str]
) -> tuple[Role, Fact | None]:
    """The step's role, and what it adds to the context. `seen` are the names that the section has used."""
    relation, (left, right) = chain.relations[index].text, chain.sides[index : index + 2]
    opening = index == 0 and not chain.head
    if relation in (":=", "=:"):
        fact = defined_name(chain, index, passage) or defined_name(chain, index, passage, on_right=True)
        return Role.DEFINITION, fact or hypothesis(chain, index, passage)
    if chain.reasons[index] in ("?", "!"):
        return Role.STIPULATION, None  # a question, or a demand
    if opening and (fact := defined_name(chain, index, passage)):
        return _naming_role(fact, passage, aim, scope)
    name = definable(right)
    if name and name.name not in seen and (fact := defined_name(chain, index, passage, on_right=True)):
        return Role.STIPULATION, fact
    if not opening and not uses(right) and all(map(bare_symbol, chain.sides[: index + 1])):
        return Role.DEFINITION, defined_name(chain, index, passage)  # as in a = b = 1
    if not opening:
        return Role.LINK, None
    stipulated = aim in (Purpose.STIPULATION, Purpose.EQUATION, Purpose.DOUBT)
    useful = aim is Purpose.STIPULATION or names(left) != names(right)
    return Role.STIPULATION if stipulated else Role.OPENING, hypothesis(chain, index, passage) if useful else None


def _naming_role(definition: Fact, passage: Passage, aim: Purpose, scope: Scope) -> tuple[Role, Fact | None]:
    """A name before `=` is being defined, unless it already has a meaning."""
    (name,) = definition.subjects
    inline = not passage.formula.display
    if any(":=" in fact.latex and fact.subjects[0].name == name.name for _, fact in scope.about(Kind.GIVEN, name)):
        return Role.RESTATEMENT, None
    underived = scope.about(Kind.DEFINITION, name._replace(superscript="")) if name.superscript[:1] == "'" else []
    if any(") :=" in fact.latex for _, fact in underived):
        return Role.OPENING, None
    # "for i = k" within a sentence is about its neighbour alone.
    if inline and not opens_case(passage.before) and (name.name in "ijk" or is_case(passage.before)):
        return Role.DEFINITION, None
    if aim is Purpose.STIPULATION:
        return Role.DEFINITION, definition
    known = any(f.origin != definition.origin and not f.inherited for _, f in scope.about(Kind.DEFINITION, name))
    if known and aim is Purpose.EQUATION:
        return Role.STIPULATION, None
    # "so x = 0" in a sentence does not fix x for the rest of the section.
    is_number = all(use.name == name.name for use in definition.mentions) and "\\begin" not in definition.latex
    # Nor does a function's value in a special case, which lacks a parameter, replace its definition.
    head, body = ({use.stem for use in uses_in(side)} for side in definition.latex.split(":=", 1))
    special = known and ") :=" in definition.latex and not head - {name.stem} <= body
    return Role.RESTATEMENT if known else Role.DEFINITION, None if (inline and is_number) or special else definition
