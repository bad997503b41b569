"""Each formula, cut into chains whose sides are parsed. This is the only place where a document is parsed."""

from dataclasses import dataclass, field
from typing import Literal

from symsml.errors import ReadError
from symsml.formats.elements import Formula
from symsml.formats.sources import Source
from symsml.formats.tokens import Tokens, render
from symsml.syntax.chains import Chain, cut
from symsml.syntax.markup import MarkupError
from symsml.syntax.tolerance import parse_tolerantly
from symsml.syntax.tree import Syntax
from symsml.syntax.vocabulary import SIGNS

# The relations that make a step. Others, such as ∈ and ∼, declare something.
EQUALITIES = ("=", r"\equiv", ":=", "=:")
ORDERS = ("<", ">", r"\le", r"\ge", r"\succ", r"\succeq", r"\prec", r"\preceq")
STEP_SIGNS = (*EQUALITIES, *ORDERS, r"\approx", r"\propto", r"\ne")


@dataclass(eq=False)
class Side:
    """`text` is the tokens with macros expanded; the spans of `tree` point into it. An empty side has no tree."""

    source: Source
    tokens: Tokens
    text: str
    tree: Syntax | None = None
    error: ReadError | None = None
    conventions: tuple[str, ...] = ()  # the rules that have respelled the tree


@dataclass(eq=False)
class Statement:
    """A parsed chain: `signs[i]` stands between `sides[i]` and `sides[i + 1]`.

    If the chain goes on from an earlier one, `origin` is the side from which that one set out.
    """

    chain: Chain
    sides: list[Side]
    signs: list[str]
    origin: Side | None = None

    def opens_at(self, index: int) -> bool:
        """Whether this relation is the first of its chain, and goes on from no earlier formula."""
        return index == 0 and self.origin is None

    @property
    def first(self) -> Side:
        return self.origin or self.sides[0]

    @property
    def trees(self) -> list[Syntax]:
        return [side.tree for side in self.sides if side.tree is not None]

    @property
    def is_whole(self) -> bool:
        return len(self.trees) == len(self.sides)

    @property
    def is_equation(self) -> bool:
        return bool(self.signs) and all(sign in EQUALITIES for sign in self.signs)

    @property
    def has_steps(self) -> bool:
        return any(sign in STEP_SIGNS for sign in self.signs)


@dataclass(eq=False)
class Passage:
    """`problem` says why the formula could not be cut. `override` is the command of a comment that applies to it."""

    formula: Formula
    statements: list[Statement] = field(default_factory=list)
    problem: str = ""
    override: Literal["", "skip", "claim"] = ""

    @property
    def has_steps(self) -> bool:
        return bool(self.problem) or any(statement.has_steps for statement in self.statements)

    @property
    def trees(self) -> list[Syntax]:
        return [tree for statement in self.statements for tree in statement.trees]


def passage_of(formula: Formula, words: frozenset[str]) -> Passage:
    """`words` are the runs of letters that the document uses as one name."""
    try:
        chains = cut(formula.tokens)
    except MarkupError as error:
        return Passage(formula, problem=str(error))
    statements = [
        Statement(
            chain,
            [_side(formula.source, tokens, words) for tokens in chain.sides],
            [SIGNS.get(relation.text, relation.text) for relation in chain.relations],
        )
        for chain in chains
    ]
    has_relation = any(statement.signs for statement in statements)
    is_hidden = formula.display and not has_relation and _ends_in_open_bracket(formula.tokens)
    return Passage(formula, statements, formula.problem or ("a bracket is not closed" if is_hidden else ""))


def _ends_in_open_bracket(tokens: Tokens) -> bool:
    """Whether a round or square bracket that is never closed has taken in an equals sign."""
    brackets = braces = 0
    has_sign = False
    for token in tokens:
        brackets += (token.text in ("(", "[")) - (token.text in (")", "]"))
        braces += (token.text == "{") - (token.text == "}")
        has_sign = brackets > 0 and (has_sign or (token.text == "=" and not braces))
    return has_sign


def _side(source: Source, tokens: Tokens, words: frozenset[str]) -> Side:
    side = Side(source, tokens, render(tokens))
    if side.text:
        try:
            side.tree = parse_tolerantly(side.text, words)
        except ReadError as error:
            side.error = error
    return side
