"""What the understood parts of a sentence say, as givens that the readers know."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from symsml.errors import Ambiguous, ReadError, attempt
from symsml.names.optimisation.words import describes_function, traits
from symsml.names.properties import properties
from symsml.names.ranges import is_dots
from symsml.names.references import bare
from symsml.names.rewriting import substituted
from symsml.names.sentences import named_laws
from symsml.names.sentences.grammar import Phrase, Sentence
from symsml.names.sentences.setting import Setting, key_of
from symsml.names.shorthands.ellipses import Run, find_run
from symsml.syntax.building import name, numeral
from symsml.syntax.parser import parse
from symsml.syntax.tree import (
    Command,
    Infix,
    Name,
    Operator,
    Row,
    Script,
    Syntax,
    Words,
    factors,
    infix,
    items,
    joined,
    names_in,
    unwrapped,
)

_MOMENTS = {"mean": r"\mathbb{E}[S] = A", "variance": r"\operatorname{Var}[S] = A"}


@dataclass
class Said:
    """`usual` are what a counterexample must meet besides the `givens`, and `unused` the words that these lack."""

    givens: list[Syntax] = field(default_factory=list)
    usual: list[Syntax] = field(default_factory=list)
    unused: list[str] = field(default_factory=list)


def said_by(sentence: Sentence, setting: Setting) -> Said:
    return _Statements(sentence, setting).all()


def _filled(template: str, subject: Syntax, values: tuple[Syntax, ...]) -> Syntax:
    return substituted(parse(template), dict(zip(map(name, "SAB"), (subject, *values), strict=False)))


def _words(text: str) -> Words:
    return Words(text, span=name("").span)


class _Statements:
    def __init__(self, sentence: Sentence, setting: Setting) -> None:
        self.sentence, self.setting, self.subjects = sentence, setting, sentence.subjects
        self.statement, self.said = sentence.statement, Said()
        self.properties: list[Phrase] = []
        self.law_words: list[str] = []

    def all(self) -> Said:
        self.named_law()
        for phrase in self.sentence.phrases:
            self.phrase(phrase)
        self.described()
        if self.law_words:
            described = self.about_all(f"are {' '.join(dict.fromkeys(self.law_words))}")
            self.said.givens.append(infix(r"\mid", described, *self.values_of("condition")))
        ranges = self.values_of("range")
        if ranges and any(joined(each, "for") for each in self.said.givens):
            raise Ambiguous("write the range of the index once")
        if self.said.givens and any(joined(subject, r"\mid") for subject in self.subjects):
            raise Ambiguous("words after a conditional law may hold only under its condition: give them apart")
        givens = [*filter(None, [self.statement]), *self.said.givens]
        self.said.givens = self.sentence.asides + [infix("for", each, *ranges) for each in givens]
        return self.said

    def values_of(self, kind: str) -> list[Syntax]:
        return [value for phrase in self.sentence.phrases if phrase.entry.kind == kind for value in phrase.values]

    def about_all(self, text: str, *values: Syntax) -> Syntax:
        *others, last = self.subjects
        return infix(",", *others, Command("is", (last, _words(text), *values), span=last.span))

    def about_each(self, template: str, values: tuple[Syntax, ...], text: str) -> Iterator[Syntax]:
        if not any(map(is_dots, self.subjects)):
            yield from (_filled(template, subject, values) for subject in self.subjects)
        elif (run := self.run()) and all(run.letter.text not in value.names for value in values):
            limits = infix(r"\le", run.lower, run.letter, run.upper)
            yield infix("for", _filled(template, run.pattern, values), limits)
        else:
            self.said.unused.append(text)

    def run(self) -> Run | None:
        """The pattern of the subjects, if they are just `x_1, …, x_n`."""
        taken = names_in(self.subjects)
        run = attempt(find_run, self.subjects, taken) if any(map(is_dots, self.subjects[:-1])) else None
        return run if run and (run.first, run.last) == (0, len(self.subjects) - 1) else None

    def total(self, phrase: Phrase) -> None:
        if run := self.run():
            total = Operator("sum", infix("=", run.letter, run.lower), run.upper, run.pattern, span=run.pattern.span)
            self.said.givens.append(infix("=", total, numeral(1)))
        elif all(map(self.setting.is_vector, self.subjects)):
            self.said.givens += self.about_each(r"\mathbf{1}^\top S = 1", (), phrase.text)
        else:
            self.said.unused.append(phrase.text)

    def decomposition(self, phrase: Phrase) -> None:
        """Of A = U Σ Vᵀ, the outer factors have orthonormal columns. The order of Σ's entries is not stated."""
        match self.statement:
            case Infix((_, Row((left, middle, Script(right, None, Name(r"\top" | "T")))))) if bare(left) and bare(
                middle
            ):
                self.said.givens += [_filled(r"S^\top S = I", each, ()) for each in dict.fromkeys((left, right))]
                self.said.givens.append(_filled(r"S \text{ diagonal}", middle, ()))
                self.said.usual += [_filled(phrase.entry.usual, middle, ())] if phrase.entry.usual else []
                if not any(isinstance(node, Script) and node.sub for node in self.setting.claim.walk()):
                    return
        self.said.unused.append(phrase.text)

    def phrase(self, phrase: Phrase) -> None:
        entry = phrase.entry
        if entry.kind in ("named law", "parameter"):
            return
        if entry.is_relative and self.sentence.is_definite and not all(map(self.shows_its_tie, self.subjects)):
            self.said.unused.append(phrase.text)
        if entry.kind == "irrelevance":
            self.irrelevance(phrase)
        elif entry.kind == "total":
            self.total(phrase)
        elif entry.kind == "decomposition":
            self.decomposition(phrase)
        elif self.setting.is_about_laws and entry.law is not None:
            self.law_words += filter(None, [entry.law])
        elif entry.words == "depends":
            self.said.givens.append(
                infix(",", *self.subjects[:-1], infix("depends", self.subjects[-1], phrase.values[-1]))
            )
        else:
            for template in entry.says:
                self.said.givens += self.about_each(template, phrase.values, phrase.text)
            self.said.usual += self.about_each(entry.usual, phrase.values, phrase.text) if entry.usual else ()
            if entry.words:
                self.properties.append(phrase if entry.words == "=" else phrase._replace(text=entry.words))
            is_named_only = entry.kind == "output" and not all(map(self.is_explained, self.subjects))
            if entry.is_partial or is_named_only:
                self.said.unused.append(phrase.text)

    def shows_its_tie(self, subject: Syntax) -> bool:
        """Whether a formula says whose covariance or posterior it is. The densities named p are those of one model."""
        is_of_model = self.setting.is_law(subject) and key_of(subject).startswith("p")
        return is_of_model or self.setting.is_defined(subject) or self.setting.is_parameter(subject)

    def is_explained(self, subject: Syntax) -> bool:
        """Whether a noun such as "the loss" only names what a formula has defined."""
        return self.setting.is_defined(subject) or self.states_dependence or self.setting.moving == {subject}

    @property
    def states_dependence(self) -> bool:
        return any(phrase.entry.words == "depends" for phrase in self.sentence.phrases)

    def irrelevance(self, phrase: Phrase) -> None:
        """What does not depend on the claim's only variable is constant."""
        variables = set(items(phrase.values[0]))
        if all(isinstance(each, Row) and each.names.isdisjoint(phrase.values[0].names) for each in self.subjects):
            is_shown = variables.isdisjoint(self.setting.moving) or not self.setting.is_about_laws
            self.said.unused += [] if is_shown else [phrase.text]
        elif self.setting.moving and self.setting.moving <= variables and not self.setting.has_means:
            self.said.givens.append(self.about_all("are constant"))
        else:
            self.said.unused.append(phrase.text)

    def described(self) -> None:
        """The properties go together, since "closed and convex" is a set and "positive diagonal" has zeros."""
        is_telling = any(describes_function(_words(phrase.text)) for phrase in self.properties)
        as_traits, as_properties = [], []
        for phrase in self.properties:
            values = phrase.values if "#" in phrase.text else ()
            if self.states_dependence and {"differentiable", "smooth"} & {*phrase.text.split()} and not values:
                continue  # What depends on a variable is taken to be smooth.
            if phrase.text in ("real", "random"):
                self.said.givens.append(self.about_all(phrase.text))
            elif is_telling and self.is_trait(phrase.text, values):
                as_traits.append(phrase._replace(values=values))
            elif values:
                self.said.givens.append(self.about_all(phrase.text, *values))
            elif _is_property(phrase.text):
                as_properties.append(phrase.text)
            else:
                self.said.unused.append(phrase.text)
        if as_traits:
            values = tuple(value for phrase in as_traits for value in phrase.values)
            self.said.givens.append(self.about_all(" and ".join(phrase.text for phrase in as_traits), *values))
        if as_properties:
            self.said.givens.append(self.about_all(" and ".join(dict.fromkeys(as_properties))))

    def is_trait(self, text: str, values: tuple[Syntax, ...]) -> bool:
        with suppress(ReadError):
            return bool(traits(self.subjects[0], _words(text), values, ""))
        return False

    def parameters(self, phrase: Phrase) -> Iterator[tuple[str, Syntax]]:
        """Each role with its value. A row with no value speaks of the last parameter of the written law."""
        values = [_filled(template, name("S"), phrase.values) for template in phrase.entry.says]
        drawn = _drawn(self.statement) if self.statement else None
        if not values and drawn is None:
            raise Ambiguous("the words name a parametrisation, but of no law")
        values = values or [items(unwrapped(factors(drawn.operands[1])[-1]))[-1] for drawn in filter(None, [drawn])]
        return zip(phrase.entry.words.split(), values, strict=True)

    def named_law(self) -> None:
        phrases = self.sentence.phrases
        names = {phrase.entry.words for phrase in phrases if phrase.entry.kind == "named law"}
        stated = [phrase for phrase in phrases if phrase.entry.kind == "parameter"]
        parameters = {role: value for phrase in stated for role, value in self.parameters(phrase)}
        if not (names or parameters):
            return
        is_altered = any(phrase.entry.law in ("discrete", "positive") for phrase in phrases)
        is_of_data = not (names or self.setting.has_means or self.sentence.kinds & {"random", "independence"})
        if len(names) > 1 or len(parameters) < len(stated):
            raise Ambiguous("the words name two laws, or one parameter twice")
        if self.statement is not None and (drawn := _drawn(self.statement)):
            law = drawn.operands[1]
            meant = named_laws.as_described(law, parameters)
            if meant is None or not names <= {named_laws.written_name(law)}:
                raise Ambiguous("the words do not match the law's parameters as they are written")
            self.statement = substituted(self.statement, {law: meant}) if meant is not law else self.statement
        elif names and not is_altered and (meant := named_laws.built(min(names), parameters)):
            self.said.givens += self.about_each(r"S \sim A", (meant,), "")
        elif "probability" in parameters:
            raise Ambiguous("what holds only with some probability can't be used as a given")
        elif is_of_data or any(map(self.setting.is_function, self.subjects)) or self.setting.is_about_laws:
            self.said.unused += [phrase.text for phrase in phrases if phrase.entry.kind in ("named law", "parameter")]
        else:
            self.said.givens.append(self.about_all("are random"))
            self.said.unused += [phrase.text for phrase in phrases if phrase.entry.kind == "named law"]
            for phrase in stated:
                role = phrase.entry.words
                if role in _MOMENTS:
                    self.said.givens += self.about_each(_MOMENTS[role], (parameters[role],), phrase.text)
                else:
                    self.said.unused.append(phrase.text)


def _is_property(text: str) -> bool:
    with suppress(ReadError):
        return bool(properties(_words(text), ""))
    return False


def _drawn(statement: Syntax) -> Infix | None:
    found = (node for node in statement.walk() if isinstance(node, Infix) and joined(node, r"\sim", r"\sim_{iid}"))
    return next(found, None)
