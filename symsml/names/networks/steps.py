"""Layers and time steps, written out over the few steps that a claim differentiates through.

With h_t = f(h_{t-1}) for every t, a claim about ∂h_t/∂h_{t-1} needs only the neighbours of t. Each of them becomes a
symbol of its own, and each given is stated once for each step, so that a recurrence turns into plain definitions. The
member before the first is left unspecified. Where that would lose what the givens say, nothing is changed.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Literal, NamedTuple

from symsml.names.choices import Choices, Doubt
from symsml.names.clauses import Clause
from symsml.names.networks.slopes import Slope, slopes_in, with_members
from symsml.names.occurrences import reach
from symsml.names.references import Reference, reference
from symsml.names.table import dimensions
from symsml.syntax import building as build
from symsml.syntax.tree import Infix, Name, Numeral, Script, Syntax, is_name, joined, unwrapped

Place = Literal["upper", "power", "lower"]
_PLACES: tuple[Place, ...] = ("upper", "power", "lower")
_FORMS = {"upper": "{}^{{({})}}", "power": "{}^{{{}}}", "lower": "{}_{{{}}}"}
_LAYERS = ("l", r"\ell", "L")
_WIDEST = 4
_IMMEDIATE = Doubt(
    "derivative-through-time",
    "usual",
    ("the derivative runs through all earlier steps", "it holds the earlier steps fixed"),
    r"write d for \partial, or write out the term that is differentiated",
)


class Step(NamedTuple):
    """Such as t - 1. A number has no letter."""

    letter: str
    offset: int

    def __str__(self) -> str:
        return f"{self.letter}{self.offset:+}".removesuffix("+0") if self.letter else str(self.offset)


class Stem(NamedTuple):
    """A symbol without its step, and where the step is written."""

    base: str
    place: Place


class Member(NamedTuple):
    stem: Stem
    step: Step

    @property
    def name(self) -> str:
        unprimed = self.stem.base.rstrip("'")
        return _FORMS[self.stem.place].format(unprimed, self.step) + self.stem.base[len(unprimed) :]


class _Unsuited(Exception):
    """The claim is not about a few neighbouring steps, or a given can't be stated for them."""


def step_of(index: Syntax) -> Step | None:
    match index:
        case Name(text) if text != r"\top":
            return Step(text, 0)
        case Numeral(text) if text.isdigit():
            return Step("", int(text))
        case Infix((Name(text), Numeral(digits)), (sign,)) if sign.text in "+-" and digits.isdigit():
            return Step(text, int(sign.text + digits))
    return None


def _script(named: Reference, place: Place) -> Syntax | None:
    scripts = {"upper": named.upper, "power": (named.power,), "lower": () if named.upper else named.lower}[place]
    return scripts[0] if len(scripts) == 1 and not (named.words or named.mark) else None


def _members(named: Reference) -> Iterator[Member]:
    """Each way in which the reference could be a member at a step."""
    for place in _PLACES:
        script = _script(named, place)
        step = step_of(script) if script else None
        if step and (place != "power" or step.letter not in ("", "T")):
            yield Member(Stem(named.base, place), step)


def _references(clause: Clause) -> list[Reference]:
    return [
        named for part in clause.parts for node in part.walk() if isinstance(node, Script) if (named := reference(node))
    ]


def _head(clause: Clause) -> Reference | None:
    """The symbol on the left of an equation."""
    node = clause.detail if clause.kind == "statement" else None
    is_equation = isinstance(node, Infix) and len(node.signs) == 1 and joined(node, "=", ":=", r"\equiv")
    return reference(node.children[0]) if node and is_equation else None


def unrolled(claims: list[Clause], givens: list[Clause], choices: Choices) -> tuple[list[Clause], list[Clause]]:
    slopes = slopes_in([*claims, *givens])
    stems = _stems(slopes, claims, givens) if slopes else set()
    if not stems:
        return claims, givens
    try:
        window = _Window(stems, claims, givens)
        return [window.stated(claim) for claim in claims], window.givens(choices)
    except _Unsuited:
        return claims, givens


def _stems(slopes: list[Slope], claims: list[Clause], givens: list[Clause]) -> set[Stem]:
    """The symbols that carry a step: those that are differentiated along one, and all that share its letter."""
    arrays = {n.plain for clause in givens if clause.kind == "set" and dimensions(clause.detail) for n in clause.named}

    def members(references: Iterable[Reference | None]) -> list[Member]:
        found = [member for named in references if named for member in _members(named)]
        return [
            m for m in found if m.stem.base != r"\mathbb{R}" and not (m.stem.place == "lower" and m.stem.base in arrays)
        ]

    varied = members(slope.variable for slope in slopes)
    ends = varied + [m for m in members(slope.quantity for slope in slopes) if m.stem.place != "power"]
    ends += [m for m in members(slope.quantity for slope in slopes) if m.step.letter in _LAYERS]
    letters = {m.step.letter for m in ends if m.step.letter in _LAYERS and m.stem.place != "lower"}
    for clause in givens:
        for head in members([_head(clause)]):
            steps = {m.step for m in members(_references(clause)) if m.step.letter == head.step.letter != ""}
            letters |= {head.step.letter} if len(steps) > 1 else set()
    is_within_family = any(slope.quantity.base == slope.variable.base for slope in slopes)
    counted = {m.step for m in ends if m.step.letter} if slopes[1:] or is_within_family else set()
    letters |= {step.letter for step in counted if step.offset}
    used = members(named for clause in (*claims, *givens) for named in _references(clause))
    # A superscript is a power, unless it is a layer's letter or the symbol is varied, declared or defined with it.
    introduced = members(reference(subject) for clause in givens for subject in clause.subjects)
    certain = {m.stem for m in (*varied, *introduced, *members(map(_head, givens)))}
    if not letters.isdisjoint(_LAYERS):
        letters |= {m.step.letter for m in used if m.step.letter in _LAYERS and m.stem.place != "lower"}
    stems = {
        m.stem
        for m in used
        if m.step.letter in letters and (m.stem.place != "power" or m.stem in certain or m.step.letter in _LAYERS)
    }
    # Beside a superscript for the layer, a subscript is an entry.
    raised = {stem.base for stem in stems if stem.place != "lower"}
    stems = {stem for stem in stems if stem.place != "lower" or stem.base not in raised}
    return stems if any(m.stem in stems for m in ends) else set()


class _Window:
    """The steps around those of the claim, whose letter is `letter`."""

    def __init__(self, stems: set[Stem], claims: list[Clause], givens: list[Clause]) -> None:
        self.stems, self.claims, self.written = stems, claims, givens
        self.mentioned = {member for claim in claims for member in self.members(claim)}
        self.defined: set[Member] = set()
        letters = {member.step.letter for member in self.mentioned}
        if len(letters) != 1:
            raise _Unsuited
        (self.letter,) = letters
        if any(self.letter in self.stated(claim).names for claim in claims):
            raise _Unsuited  # It is summed over, or the claim is a closed form that only induction would reach.
        self.general = {clause: letter for clause in givens if (letter := self._general_letter(clause))}

    def member(self, named: Reference) -> Member | None:
        for place in _PLACES:
            if Stem(named.base, place) in self.stems and (script := _script(named, place)):
                if (step := step_of(script)) is None or (place == "power" and not step.letter):
                    raise _Unsuited
                return Member(Stem(named.base, place), step)
        return None

    def members(self, clause: Clause) -> list[Member]:
        return [member for named in _references(clause) if (member := self.member(named))]

    def head(self, clause: Clause) -> Member | None:
        named = _head(clause)
        return self.member(named) if named else None

    def _general_letter(self, clause: Clause) -> str:
        """The letter for all whose values the given holds, if there is one."""
        letters = {member.step.letter for member in self.members(clause)}
        if len(letters) > 1 and clause.kind != "set":
            raise _Unsuited
        letter = max(letters, default="")
        if letter and letter in self.stated(replace(clause, over=(), conditions=())).names:
            raise _Unsuited
        is_about_one = letter.isupper() or (_head(clause) is not None and self.head(clause) is None)
        return "" if is_about_one else letter

    def stated(self, clause: Clause, shift: int | None = None) -> Clause:
        """The clause with a name for each member. With a shift, its letter is the claim's plus that."""

        def renamed(node: Syntax) -> Syntax:
            named = reference(node) if isinstance(node, Script) else None
            member = self.member(named) if named else None
            if named is None or member is None:
                return node.map(renamed)
            name = Name(self._moved(member, shift).name, span=node.span)
            sub = build.listed(",", named.lower) if named.lower and member.stem.place != "lower" else None
            sup = None if member.stem.place == "power" else named.power
            return Script(name, sub, sup, span=node.span) if sub or sup else name

        if shift is not None:
            letter = self.general[clause]
            over = tuple(index for index in clause.over if index.name != letter)
            clause = replace(clause, over=over, conditions=tuple(c for c in clause.conditions if letter not in c.names))
        return clause.rewritten(renamed)

    def _moved(self, member: Member, shift: int | None) -> Member:
        is_kept = shift is None or not member.step.letter
        return member if is_kept else Member(member.stem, Step(self.letter, member.step.offset + (shift or 0)))

    def _add(self, clause: Clause, shift: int | None = None) -> Clause:
        self.mentioned.update(self._moved(member, shift) for member in self.members(clause))
        return self.stated(clause, shift)

    def givens(self, choices: Choices) -> list[Clause]:
        particular = self._particular()
        self.defined.update(filter(None, map(self.head, particular)))
        found = [self._add(clause) for clause in particular]
        rules = [clause for clause in self.general if self.head(clause)]
        # A name for a derivative is defined only where it is used, since each brings one more variable.
        for clause in [rule for rule in rules if rule.survey.varied] * 2:
            found += self._instances(clause, self._offsets(self.head(clause)))
        shared = self._shared_variables(found)
        offsets = self._offsets(None)
        if max(offsets) - min(offsets) > _WIDEST:
            raise _Unsuited
        # One more step shows that a shared weight acts again later.
        last = max(offsets) + bool(shared)
        for clause in rules:
            if not clause.survey.varied:
                found += self._instances(clause, range(min(offsets) if self.letter else 1, last + 1))
        found += self._earlier_steps(rules, shared, choices)
        others = [clause for clause in self.general if clause not in rules]
        for clause in sorted(others, key=lambda clause: clause.kind == "set"):
            subjects = [m for subject in clause.subjects if (named := reference(subject)) if (m := self.member(named))]
            members = subjects or self.members(clause)
            shifts = {offset - member.step.offset for member in members for offset in self._offsets(member)}
            found += [self._add(clause, shift) for shift in sorted(shifts)]
        names: dict[str, list[str]] = {}
        for member in sorted(self.mentioned):
            names.setdefault(member.stem.base, []).append(member.name)
        varied = {slope.variable.base for slope in slopes_in([*map(self.stated, self.claims), *found])}
        names = {base: [name for name in each if name in varied] or each for base, each in names.items()}
        return [*[with_members(clause, names) for clause in found], *self._unstated_steps(choices)]

    def _unstated_steps(self, choices: Choices) -> Iterator[Clause]:
        """With no recurrence, a lone ∂h_t/∂h_{t-1} is the slope of an unspecified function."""
        slopes = slopes_in(self.claims)
        if len(slopes) != 1:
            return
        later, earlier = self.member(slopes[0].quantity), self.member(slopes[0].variable)
        if later and earlier and later.stem == earlier.stem and later not in self.defined:
            if later.step.offset <= earlier.step.offset:
                raise _Unsuited
            ways = f"{later.name} is any function of {earlier.name}", "a recurrence ties them"
            choices.unless(Doubt("unstated-recurrence", "usual", ways, "give the recurrence"))
            yield Clause("", "dependence", (build.name(later.name),), build.name(earlier.name))

    def _offsets(self, like: Member | None) -> list[int]:
        """Of the members mentioned so far, or of those with the stem of `like`."""
        members = [m for m in self.mentioned if m.step.letter == self.letter and (like is None or m.stem == like.stem)]
        return sorted({member.step.offset for member in members})

    def _particular(self) -> list[Clause]:
        """The givens that are about no step or about the claim's own. A loss at a far step is left unspecified."""
        near, far = [], set()
        for clause in self.written:
            if clause not in self.general:
                if clause.kind == "set" or all(member.step.letter == self.letter for member in self.members(clause)):
                    near.append(clause)
                elif (head := _head(clause)) is None:
                    raise _Unsuited
                elif self.head(clause) is None:
                    far.add(head.base)
        for clause in near * len(near) if far else ():
            if (head := _head(clause)) and clause in near and not clause.parts[0].children[1].names.isdisjoint(far):
                far.add(head.base)
                near.remove(clause)
        stating = [*self.claims, *near, *self.general]
        uses = sum(is_name(node, *far) for c in stating if c.kind != "set" for p in c.parts for node in p.walk())
        if uses != sum(slope.quantity.base in far for slope in slopes_in(stating)):
            raise _Unsuited
        return near

    def _instances(self, rule: Clause, offsets: Iterable[int]) -> Iterator[Clause]:
        """The definition, once for each of these steps that has none yet."""
        head = self.head(rule)
        assert head is not None
        _, *others = self.members(rule)
        is_update = rule.survey.varied and any(member.stem == head.stem for member in others)
        if is_update or any(member.step.offset > head.step.offset for member in others):
            raise _Unsuited
        if sum(other.stem == head.stem for other in map(self.head, self.general) if other) > 1:
            raise _Unsuited
        for offset in offsets:
            member = Member(head.stem, Step(self.letter, offset))
            if member not in self.defined and self._covers(rule, offset - head.step.offset):
                self.defined.add(member)
                yield self._add(rule, offset - head.step.offset)

    def _covers(self, rule: Clause, shift: int) -> bool:
        """Whether the rule's stated range has this step. A claim about any step is about those inside the ranges."""
        letter = self.general[rule]
        ranges = [index for index in rule.over if index.name == letter and index.lower and index.upper]
        conditions = [condition for condition in rule.conditions if letter in condition.names]
        if any(joined(each, "=", r"\ne", r"\in") or self.letter in ("", *each.names - {letter}) for each in conditions):
            raise _Unsuited
        limits = [(step_of(index.lower), step_of(index.upper)) for index in ranges if index.lower and index.upper]
        return not any(
            (first and first.letter == self.letter and shift < first.offset)
            or (last and last.letter == self.letter and shift > last.offset)
            for first, last in limits
        )

    def _shared_variables(self, found: list[Clause]) -> list[Slope]:
        """The derivatives by what carries no step, such as a recurrent network's weights."""
        stepped = {member.name for member in self.mentioned}
        slopes = slopes_in([*map(self.stated, self.claims), *found])
        return [slope for slope in slopes if slope.variable.base not in stepped]

    def _earlier_steps(self, rules: list[Clause], shared: list[Slope], choices: Choices) -> Iterator[Clause]:
        """A member before the first depends on the shared variables that the recurrence reaches."""
        needs: dict[str, set[str]] = {}
        for clause in self.written:
            if head := _head(clause):
                needs.setdefault(head.base, set()).update(clause.names)
        ruled = {member.stem for member in map(self.head, rules) if member}
        arrays = {named.plain for clause in self.written if clause.kind == "set" for named in clause.named}
        for member in sorted(self.mentioned - self.defined):
            reached = reach({member.stem.base}, needs)
            slopes = [slope for slope in shared if member.stem in ruled and slope.variable.base in reached]
            # An author who differentiates two steps by the weight has shown that the earlier one moves.
            if len({slope.quantity.base for slope in slopes}) == 1 and not slopes[0].node.is_total:
                choices.unless(_IMMEDIATE)
            if not slopes or not self.letter:
                continue
            variables = [
                build.name(s.variable.base)
                if s.variable.base in arrays
                else unwrapped(s.node.sub or s.node.variables[0])
                for s in slopes
            ]
            yield Clause("", "dependence", (build.name(member.name),), build.listed(",", dict.fromkeys(variables)))
