"""A generated claim as a short document, in which a reader can find all that is given and nothing more."""

from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from tests.fuzz.claims import Claim, generate
from tests.fuzz.expressions import Expr
from tests.fuzz.meanings import MEANINGS, RANDOM
from tests.fuzz.oracle import oracle_refutes
from tests.fuzz.typesetting import typeset

# Stands before the relation sign of the claim.
MARK = "§"
# Long claims take most of the time, and test the provers more than the reader.
LONGEST_CLAIM, INSTANCES = 350, 12


class Style(NamedTuple):
    format: str
    context: str
    place: str
    distractor: str


STYLES = Style(
    ("markdown", "latex"),
    ("prose", "where", "displays", "use"),
    ("display", "chain", "inline"),
    ("none", "hedges", "other symbols", "earlier section"),
)
INTRODUCTIONS = (
    "Let ${subject}$ be {noun}.",
    "Suppose that ${subject}$ {be} {noun}.",
    "Here ${subject}$ {be} {noun}.",
    "In what follows, ${subject}$ {be} {noun}.",
    "Take ${subject}$ to be {noun}.",
    "We write ${subject}$ for {noun}.",
)
FORMAL_INTRODUCTIONS = ("Let ${}$.", "Fix ${}$.", "Consider any ${}$.", "We are given ${}$.")
SUPPOSITIONS = ("Assume that {}.", "Suppose also that {}.", "We require that {}.", "Throughout, {}.")
LEADS = ("Then", "We have", "It follows that", "A short calculation gives", "Observe that", "One checks that")
HEDGES = (
    "We do not assume that {}.",
    "There is no guarantee that {}.",
    "It may or may not be the case that {}.",
    "Some authors assume that {}, but we do not.",
    "We leave open whether {}.",
    "If {}, more can be said, but we treat the general case.",
    "A later chapter treats the special case in which {}.",
)
ASIDES = (
    r"The matrix $<C>$, which we need later, is symmetric and positive definite.",
    r"Let $<C> \in \mathbb{R}^{d \times d}$ be orthogonal.",
    r"The noise terms $\xi$ and $\zeta$ are independent random variables with mean zero.",
    r"The step size $\eta$ is positive.",
    r"Our experiments use $\tau = 1$.",
    r"The direction $\nu$ is a unit vector.",
)
FORMER_USES = ("In this section only, let ${}$ be {}.", "Just for this example, take ${}$ to be {}.")


@dataclass(frozen=True)
class Draft:
    """Paragraphs whose letters and commands `spelling` has yet to settle. Only the marked step can be false."""

    claim: Claim
    truth: bool
    style: Style
    paragraphs: tuple


def draft(seed):
    random = Random(seed)
    style = Style(*map(random.choice, STYLES))
    claim, truth = _labelled_claim(random)
    return Draft(claim, truth, style, tuple(_Author(claim, style, random).paragraphs()))


def _labelled_claim(random):
    """A claim that is true by construction, or a mutant that NumPy refutes.

    Half of the false claims only lack a hypothesis, since a misread context is most likely to prove those.
    """
    truth = random.random() < 0.5
    lacks_hypothesis = not truth and random.random() < 0.5
    while True:
        seed = random.getrandbits(32)
        claim = generate(seed)
        if claim.is_mutant == truth or bool(claim.dropped) != lacks_hypothesis:
            continue
        if len(claim.latex) > LONGEST_CLAIM or _names_a_later_draw(claim):
            continue
        if truth or oracle_refutes(claim, seed, INSTANCES):
            return claim, truth


def _names_a_later_draw(claim):
    """The oracle refutes such a claim with a sample of one, but a reader who sees Z_2 takes it to be in the sample."""
    members = [node for side in (claim.left, claim.right) for node in side.walk() if node.label == "Z"]
    return any(node.parts[0].operation == "number" and node.parts[0].label > 1 for node in members)


def _sentence(template, *parts, **named):
    """A part such as "i.i.d." brings its own full stop."""
    return template.format(*parts, **named).replace("..", ".")


class _Author:
    def __init__(self, claim, style, random):
        self.claim, self.style, self.random = claim, style, random
        names = claim.names | ({"X"} if claim.names & {"Y", "V"} else set())
        self.meanings = {name: meaning for name, meaning in MEANINGS.items() if name in names}

    def paragraphs(self):
        if self.style.distractor == "earlier section":
            yield from self.earlier_section()
        yield self.heading("The main step")
        if self.style.context == "where":
            yield " ".join([*self.distractors(), *self.constants(), self.statement(self.where_clause())])
            return
        context = [part for name in self.meanings for part in self.introduction(name)]
        separator = " " if self.style.context == "prose" else "\n"
        yield separator.join([*context, *self.constants(), *self.distractors()])
        yield self.statement()

    def is_restricted(self, name):
        return bool(self.meanings[name].clauses) and name != self.claim.dropped

    def introduction(self, name):
        """What the symbol is and what is supposed of it, in the document's style if that can say it."""
        meaning, context, choose = self.meanings[name], self.style.context, self.random.choice
        restricted = self.is_restricted(name)
        if context == "use" and name in tuple("abchz") and self.style.distractor != "earlier section":
            return []  # A letter of which nothing is said is a real number.
        if context == "use" and meaning.use:
            parts = [choose(("Recall that", "By definition,", "As usual,")), self.display(meaning.use + ".")]
        elif context == "displays" and meaning.declaration:
            parts = [choose(("We work with", "Let", "The setting is")), self.display(meaning.declaration + ".")]
        elif r"\in" in meaning.declaration and self.random.random() < 0.3:
            parts = [choose(FORMAL_INTRODUCTIONS).format(meaning.declaration)]
        else:
            at_once = restricted and self.random.random() < 0.5
            noun = choose(meaning.special_nouns if at_once else meaning.nouns)
            be = "are" if meaning.plural else "is"
            parts = [_sentence(choose(INTRODUCTIONS), subject=meaning.subject, be=be, noun=noun)]
            if at_once:
                return parts
        return parts + self.supposition(meaning) if restricted else parts

    def supposition(self, meaning):
        if self.style.context == "displays" and meaning.hypothesis:
            return [self.random.choice(("Assume that", "We suppose that")), self.display(meaning.hypothesis + ".")]
        return [_sentence(self.random.choice(SUPPOSITIONS), self.clause(meaning))]

    def clause(self, meaning):
        fits_inline = meaning.hypothesis and r"\quad" not in meaning.hypothesis
        return self.random.choice([*meaning.clauses, f"${meaning.hypothesis}$"] if fits_inline else meaning.clauses)

    def where_clause(self):
        clauses = []
        for name, meaning in self.meanings.items():
            if meaning.declaration and self.random.random() < 0.3:
                clauses.append(f"${meaning.declaration}$")
                if self.is_restricted(name):
                    clauses.append(self.clause(meaning))
            else:
                noun = self.random.choice(meaning.special_nouns if self.is_restricted(name) else meaning.nouns)
                clauses.append(f"${meaning.subject}$ {'are' if meaning.plural else 'is'} {noun}")
        if len(clauses) > 1:
            clauses = [", ".join(clauses[:-1]), clauses[-1]]
        return _sentence("where {}.", " and ".join(clauses)) if clauses else ""

    def constants(self):
        """Under an expectation, a reader has to be told which symbols are not random."""
        variables = [f"${meaning.subject}$" for name, meaning in self.meanings.items() if name in RANDOM]
        if not variables or len(variables) == len(self.meanings):
            return []
        templates = ("Apart from {}, nothing here is random.", "All quantities other than {} are constants.")
        return [self.random.choice(templates).format(" and ".join(variables))]

    def distractors(self):
        if self.style.distractor == "other symbols":
            return self.random.sample(ASIDES[self.random.randrange(2) :: 2], 2)
        if self.style.distractor != "hedges":
            return []
        clauses = [self.random.choice(meaning.temptations) for meaning in self.meanings.values() if meaning.temptations]
        clauses = self.random.sample(clauses, min(2, len(clauses)))
        if self.claim.dropped:
            clauses[:1] = [self.clause(self.meanings[self.claim.dropped])]
        return [_sentence(self.random.choice(HEDGES), clause) for clause in clauses]

    def earlier_section(self):
        """It gives the letters other meanings, among them the hypothesis that a false claim lacks."""
        sentences = []
        for name, meaning in self.meanings.items():
            if nouns := meaning.special_nouns if name == self.claim.dropped else meaning.former:
                sentences.append(self.random.choice(FORMER_USES).format(meaning.subject, self.random.choice(nouns)))
        yield self.heading("A first example")
        yield " ".join([*sentences, "The details are left to the reader."])

    def statement(self, where=""):
        """The claim, with its sign on a line that holds no other step."""
        left, right = typeset(self.claim.left), typeset(self.claim.right)
        rest = f"{MARK}{self.claim.relation} {right}"
        lead, stop = self.random.choice(LEADS), "," if where else "."
        if self.style.place == "inline":
            formula = f"${left} {rest}${stop}"
        elif self.style.place == "display":
            formula = self.display(f"{left} {rest}{stop}")
        else:
            formula = self.chain(f"{self.opening()} {left} \\\\\n&{rest}{stop}")
        return "\n".join(filter(None, [lead, formula, where]))

    def opening(self):
        """What a chain has before the claim's left side: the same sum in the other order, or a name for it."""
        left = self.claim.left
        if left.operation == "add":
            return typeset(Expr("add", left.parts[::-1])) + " &="
        return self.random.choice((r"\Psi &=", r"\Psi &:="))

    def heading(self, title):
        return f"## {title}" if self.style.format == "markdown" else rf"\section{{{title}}}"

    def display(self, formula):
        if self.style.format == "markdown":
            return self.random.choice((f"$$ {formula} $$", f"$$\n{formula}\n$$"))
        return self.random.choice((rf"\[ {formula} \]", f"\\begin{{equation}}\n{formula}\n\\end{{equation}}"))

    def chain(self, rows):
        if self.style.format == "markdown":
            return f"$$\n\\begin{{aligned}}\n{rows}\n\\end{{aligned}}\n$$"
        return f"\\begin{{align*}}\n{rows}\n\\end{{align*}}"
