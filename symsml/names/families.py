"""Which subscripts are indices, as in x_i, and which are labels, as in σ_X or K_0."""

from symsml.errors import Ambiguous
from symsml.names.clauses import Clause
from symsml.names.references import Reference, bare, reference
from symsml.names.uses import EXPECTATIONS, SIZED, Use
from symsml.syntax.tree import Infix, Name, Numeral, Row, Syntax, items, joined, names_in
from symsml.syntax.vocabulary import INEQUALITIES

_ORDERS = (r"\ne", *INEQUALITIES)


def _is_shifted(index: Syntax) -> bool:
    return joined(index, "+", "-")


def _is_tie(clause: Clause) -> bool:
    """Whether the clause only relates letters and numbers, as i ≠ j does."""
    if clause.kind == "set":
        return all(isinstance(subject, Name) for subject in clause.subjects)
    node = clause.detail
    return (
        isinstance(node, Infix) and joined(node, *_ORDERS) and all(isinstance(o, Name | Numeral) for o in node.operands)
    )


def _only_declares(clause: Clause) -> bool:
    return clause.kind in ("set", "dependence") or clause.properties in (("random",), ("constant",))


class Families:
    def __init__(self, claims: list[Clause], givens: list[Clause]) -> None:
        self.givens = givens
        self.keys: set[str] = set()
        self.labels: set[str] = set()
        # Arrays, and whatever else can't be an index.
        self.arrays: set[str] = set()
        self.others: set[str] = set()
        # Subscripted names with a declaration or definition of their own, such as K_0.
        self.introduced: set[str] = set()
        self.counts: set[str] = set()
        self.uses: dict[str, list[tuple[Use, Clause]]] = {}
        values: set[str] = set()
        running: set[str] = set()
        for clause in claims + givens:
            for use in clause.survey.uses:
                named = use.reference
                if use.role in ("upper", "dimension"):
                    self.counts.add(named.plain)
                    is_running = any(not index.names.isdisjoint(use.bound) for index in named.indices)
                    (running if is_running else self.labels).add(named.plain)
                elif use.role == "variable":
                    self.others.add(named.plain)
                elif use.role == "value" and named.plain in "klt" and not _is_tie(clause):
                    values.add(named.plain)
                if named.indices and named.base not in SIZED and not (named.base in EXPECTATIONS and use.argument):
                    self.uses.setdefault(named.family, []).append((use, clause))
        for clause in givens:
            self._note(clause)
        self.labels -= running
        self.letters = (set("ijklt") - (values - self.counts)) - self.others
        if self.uses:
            self._find()
        self.arrays |= {
            family
            for family in self.keys
            for use, _ in self.uses[family]
            if use.reference.plain in self.arrays and use.reference.plain not in self.labels
        }

    def _note(self, clause: Clause) -> None:
        space = reference(clause.detail) if clause.kind == "set" and clause.detail else None
        is_array = clause.kind == "set" and bool(space.power if space else getattr(clause.detail, "sup", None))
        is_real = (space and space.base == r"\mathbb{R}") or (clause.kind == "set" and _is_interval(clause.detail))
        for named in clause.named:
            if is_array:
                self.arrays.add(named.plain)
            if (
                is_array
                or is_real
                or clause.kind == "law"
                or (clause.properties and "integer" not in clause.properties)
            ):
                self.others.add(named.plain)
        for named in clause.named if is_array else clause.defines[:1] if clause.defines else ():
            if named.indices and not any(index.names & set("ijklt") for index in named.indices):
                self.introduced.add(named.plain)
        self.others.update(named.plain for named in clause.survey.averaged)

    def _find(self) -> None:
        certain = {
            family
            for family, uses in self.uses.items()
            if any(self._is_indexed(use, clause) for use, clause in uses) or self._is_general_definition(uses)
        }
        # The index of a family's definition is an index throughout its body.
        for clause in self.givens * 2:
            if clause.defines and clause.defines[0].family in certain:
                names = names_in(clause.defines[0].indices)
                certain.update(
                    use.reference.family
                    for use in clause.survey.uses
                    if use.reference.family in self.uses and any(i.names & names for i in use.reference.indices)
                )
        for family, uses in self.uses.items():
            is_lettered = any(self._has_letter(use) for use, _ in uses) and not self._differently_declared(uses)
            if family in certain or is_lettered:
                self.keys.add(family)
                self.labels.update(use.reference.plain for use, _ in uses if self._is_label(use))
                self.labels.update(self._single_step(uses))
        for uses in self.uses.values():
            for use, _ in uses:
                if use.reference.plain in self.introduced:
                    self._settle(use.reference)
        for use, _ in (each for uses in self.uses.values() for each in uses):
            self._refuse_running_label(use)

    def _refuse_running_label(self, use: Use) -> None:
        """Stop at a z_{λ+i} that is one symbol though a sum runs over its i."""
        named, running = use.reference, {name for name, index in use.bound.items() if index}
        is_compound = bool(named.indices[1:] or named.indices[0].children)
        if is_compound and named.plain in self.labels and not running.isdisjoint(named.index_names):
            raise Ambiguous(f"{named.plain} may change with the index {min(running & named.index_names)}")

    def _single_step(self, uses: list[tuple[Use, Clause]]) -> list[str]:
        """If only w_t and w_{t+1} occur, the update w_{t+1} := w_t - g is a definition and needs no recursion."""
        stating = {clause: None for _, clause in uses if clause in self.givens and not _only_declares(clause)}
        heads = [clause.defines[0] for clause in stating if clause.defines and not clause.over]
        if len(stating) != 1 or not heads or not any(map(_is_shifted, heads[0].indices)):
            return []
        letters = names_in(heads[0].indices)
        spellings = {use.reference.plain for use, _ in uses}
        if heads[0].plain not in spellings or len(spellings) != 2 or letters & self.counts:
            return []
        is_local = all(
            letters.isdisjoint(use.bound) and letters <= i.names for use, _ in uses for i in use.reference.indices
        )
        return [heads[0].plain] if is_local else []

    def _settle(self, named: Reference) -> None:
        """Beside a vector x, the array x_0 is another symbol and x_1 = 2 is about an entry; so it is for a family."""
        is_array = named.plain in self.arrays
        if any(holder.plain in self.arrays for holder in named.holders):
            is_label = any(index.names & self.others or index == Numeral("0", span=index.span) for index in named.lower)
            is_apart = is_array or is_label or self._is_defined_from_arrays(named)
            (self.labels.add if is_apart else self.introduced.discard)(named.plain)
        elif named.family in self.keys and named.plain not in self.labels and not is_array:
            self.introduced.discard(named.plain)

    def _is_defined_from_arrays(self, named: Reference) -> bool:
        letters = names_in(named.lower)
        return any(
            letters.isdisjoint(clause.defines[2].names)
            and any(u.reference.plain in self.arrays for u in clause.survey.uses)
            for clause in self.givens
            if clause.defines and clause.defines[0].plain == named.plain
        )

    def _is_indexed(self, use: Use, clause: Clause) -> bool:
        ranged = {index.name for index in clause.over} | {name for name, index in use.bound.items() if index}
        if clause.defines and clause.defines[1]:
            ranged |= {parameter.plain for parameter in clause.defines[1]} & set("ijklmn")
        return any(_is_shifted(index) or not index.names.isdisjoint(ranged) for index in use.reference.indices)

    def _is_general_definition(self, uses: list[tuple[Use, Clause]]) -> bool:
        """S_n := n(n+1)/2 defines a family if some S_2 or S_m is used that no given introduces."""
        in_givens = {use.reference.plain for use, clause in uses if clause in self.givens}
        for use, clause in uses:
            if clause.defines and clause.defines[0] is use.reference:
                names = use.reference.index_names
                if names and names <= clause.defines[2].names and not names & self.others:
                    return any(other.reference.plain not in in_givens for other, _ in uses)
        return False

    def _has_letter(self, use: Use) -> bool:
        names = use.reference.index_names - {":"}
        if use.reference.plain in self.labels or not names:
            return False
        return names <= self.letters or (len(use.reference.indices) < 3 and bool(names & self.letters & {"i", "j"}))

    def _differently_declared(self, uses: list[tuple[Use, Clause]]) -> bool:
        """W_q, W_k and W_v, each with a declaration, are three symbols."""
        declared = [use.reference for use, clause in uses if use.reference in clause.named and clause.kind == "set"]
        return (
            any(i.names - self.letters for named in declared for i in named.indices)
            and len({n.plain for n in declared}) > 1
        )

    def _is_label(self, use: Use) -> bool:
        for index in use.reference.indices:
            names = index.names - use.bound.keys()
            is_running = _is_shifted(index) and names != index.names
            if (names & self.others and not is_running) or not (
                isinstance(index, Name | Numeral | Row) or _is_shifted(index) or bare(index)
            ):
                return True
        return False

    def respelled(self, named: Reference) -> Reference:
        """The reference with its subscripts counted as the rest of the problem counts them."""
        other = named.respelled
        if other is None or named.plain in self.introduced:
            return named
        return (
            other if other.family in self.keys and (named.family not in self.keys or len(other.lower) == 1) else named
        )

    def key(self, named: Reference) -> str:
        if not named.indices:
            return named.plain
        named = self.respelled(named)
        return named.family if named.family in self.keys and named.plain not in self.labels else named.plain

    def free_indices(self, clause: Clause) -> set[str]:
        """The unbound letters that index a family or a declared array."""
        found: set[str] = set()
        for use in clause.survey.uses if clause.survey.has_indices else ():
            named = use.reference
            if not named.indices or named.plain in self.labels or named.plain in self.introduced:
                continue
            if self.key(named) != named.plain or any(holder.plain in self.arrays for holder in named.holders):
                for index in named.indices:
                    found.update(_letters(index) - use.bound.keys() - self.others)
        return found - {":"}

    def is_stepped(self, family: str) -> bool:
        """Whether some use has an index such as 0 or i + 1, which may lie outside a stated range."""
        indices = [index for use, _ in self.uses.get(family, ()) for index in use.reference.indices]
        return any(_is_shifted(index) or index == Numeral("0", span=index.span) for index in indices)

    def is_general(self, letter: str, clause: Clause) -> bool:
        """Whether a given with this free index holds for all its values, and not for one particular value."""
        if any(index.name == letter for index in clause.over):
            return True
        for other in self.givens:
            if any(letter in part.names for part in other.conditions) and letter not in self.free_indices(other):
                return False
            if (
                other is not clause
                and _is_tie(other)
                and letter not in self.counts
                and self._ties(other, letter, clause)
            ):
                return False
            if other.defines and other.defines[0].plain == letter:
                return False
        if (
            letter.isupper()
            and clause.kind == "statement"
            and not (clause.defines and letter in clause.defines[2].names)
        ):
            return False  # x_T is the last member
        return letter not in self.counts or self._is_general_count(letter, clause)

    def _ties(self, tie: Clause, letter: str, clause: Clause) -> bool:
        tied = {use.reference.plain for use in tie.survey.uses} - self.counts
        return letter in tied and (letter not in "ijklnt" or (len(tied) > 1 and tied <= self.free_indices(clause)))

    def _is_general_count(self, letter: str, clause: Clause) -> bool:
        """The letter is also a size: x_n may be the last member, or any member."""
        if clause.kind != "statement" and letter.islower():
            return True
        uses = [use.reference for use in clause.survey.uses if any(letter in i.names for i in use.reference.indices)]
        if clause.defines and clause.defines[0] in uses and letter in clause.defines[2].names:
            return not any(
                use.role == "dimension" and use.reference.plain == letter for c in self.givens for use in c.survey.uses
            )
        limits = any(use.role == "upper" and use.reference.plain == letter for use in clause.survey.uses)
        if limits or letter.isupper():
            return False
        if letter in "ijklt" or len({named.plain for named in uses}) > len({named.family for named in uses}):
            return True
        spellings = {use.reference.plain for named in uses for use, _ in self.uses.get(named.family, ())}
        if any(_is_shifted(index) for named in uses for index in named.indices) or len(spellings) <= len(uses):
            return False
        raise Ambiguous(
            f"{letter} is a size: for a given about every index, use another letter or add 'for all {letter}'"
        )


def _letters(index: Syntax) -> set[str]:
    if named := reference(index):
        return set() if named.indices else {named.plain}
    return {name for child in index.children for name in _letters(child)}


def _is_interval(node: Syntax | None) -> bool:
    return getattr(node, "opening", "") in ("(", "[") and node is not None and len(items(node.children[0])) == 2
