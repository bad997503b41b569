"""Takes out of a formula what only affects its look, and gives each relation one spelling."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

from symsml.formats.elements import MATH_ENVIRONMENTS
from symsml.formats.tokens import (
    SPACES,
    TEXT_COMMANDS,
    THIN_SPACE,
    Token,
    Tokens,
    argument_at,
    render,
    skip_spaces,
    text_at,
    words,
)

ROW, COLUMN, GAP = "\\\\", "&", "\\quad"
LABEL, WORDS = "\\label", "\\intertext"


def _spellings(table: dict[str, str]) -> dict[str, str]:
    return {spelling: name for name, others in table.items() for spelling in (name, *others.split())}


STEP_RELATIONS = _spellings(
    {
        "=": "",
        ":=": r"\coloneqq \coloneq \triangleq \doteq \defeq ≔ ≜",
        "=:": r"\eqqcolon",
        "\\equiv": "≡",
        "\\approx": r"\simeq \approxeq \cong ≈",
        "\\propto": "∝",
        "\\neq": r"\ne ≠",
        "<": r"\lt",
        ">": r"\gt",
        "\\leq": r"\le \leqslant ≤",
        "\\geq": r"\ge \geqslant ≥",
        "\\succ": "",
        "\\succeq": r"\succcurlyeq",
        "\\prec": "",
        "\\preceq": r"\preccurlyeq",
    }
)
# These end a side too, but make no step.
OTHER_RELATIONS = _spellings(
    {
        "\\in": "∈",
        "\\sim": "∼",
        "\\gets": r"\leftarrow \longleftarrow ←",
        "\\to": r"\rightarrow \longrightarrow \mapsto →",
        "\\subset": r"\subseteq \supset \supseteq",
        "\\notin": "",
        "\\ll": "",
        "\\gg": "",
    }
)
RELATIONS = STEP_RELATIONS | OTHER_RELATIONS

_RESPELLED = dict.fromkeys([*words(r"\, \; \: \> ~ \enspace \thinspace \medspace \thickspace"), "\\ "], THIN_SPACE)
_RESPELLED |= dict.fromkeys(["\\!", "\\par", "\\space", "\\\n", "\\\t"], " ")
_RESPELLED["\\operatornamewithlimits"] = "\\operatorname"
_DROPPED = words(r"""\nonumber \notag \displaystyle \textstyle \scriptstyle \limits \nolimits \qedhere \qed
    \allowbreak \displaybreak \xspace \protect \strut \mathstrut \small \footnotesize \scriptsize \tiny \large \Large
    \relax \global \long \normalsize \hline \pause \blacksquare \checkmark""")
_SIZE = re.compile(r"\\[Bb]igg?[lrm]?")
_LAYOUT = re.compile(rf"\\(begin|end)\{{({MATH_ENVIRONMENTS}|aligned|alignedat|split|gathered|multlined)\*?\}}")

# For each command, what becomes of its arguments: k is kept, d is dropped.
_WRAPPERS = {
    **dict.fromkeys(words(r"\phantom \hphantom \vphantom \vspace \color \mspace \cline"), "d"),
    "\\mathchoice": "kddd",
    **dict.fromkeys(words(r"\textcolor \colorbox \cancelto \class \cssId"), "dk"),
    **dict.fromkeys(
        words(r"""\boxed \ensuremath \mathrel \mathbin \mathord \smash \cancel \bcancel \xcancel \lefteqn
            \mathclap \mathllap \mathrlap \shoveleft \shoveright \MoveEqLeft \Aboxed
            \underbrace \overbrace \underbracket \overbracket"""),
        "k",
    ),
}
_BRACES = {"\\underbrace": "_", "\\underbracket": "_", "\\overbrace": "^", "\\overbracket": "^"}
_STACKS = ("\\overset", "\\stackrel", "\\underset")
MAX_MARKUP_DEPTH = 100


class MarkupError(Exception):
    """A formula's markup nests too deeply to be read."""


@dataclass(frozen=True)
class Cleaned:
    """`notes` holds what was written over a relation, in a label or between rows, by the token that stands for it."""

    tokens: Tokens
    notes: dict[Token, str]


def clean(tokens: Tokens) -> Cleaned:
    depth = 0
    for token in tokens:
        depth = max(0, depth + (token.text == "{") - (token.text == "}"))
        if depth > MAX_MARKUP_DEPTH:
            raise MarkupError(f"braces nest more than {MAX_MARKUP_DEPTH} deep")
    notes: dict[Token, str] = {}
    return Cleaned(tuple(_clean(tokens, notes)), notes)


def _clean(tokens: Tokens, notes: dict[Token, str]) -> Iterator[Token]:
    index = 0
    while index < len(tokens):
        token = tokens[index]
        text = token.text
        index += 1
        if text in _WRAPPERS:
            kept, index = _unwrap(text, tokens, index)
            yield from _grouped(token, tuple(_clean(kept, notes)), text_at(tokens, skip_spaces(tokens, index)))
        elif text in TEXT_COMMANDS:
            content, end = argument_at(tokens, index)
            yield from _text(tokens[index - 1 : end], content, notes)
            index = end
        elif text in _IDIOM_STARTS and (idiom := _idiom(tokens, index - 1, notes)):
            yield from idiom[0]
            index = idiom[1]
        elif text in ("\\label", "\\tag", "\\intertext", "\\shortintertext"):
            note, index = argument_at(tokens, index + (text_at(tokens, index) == "*"))
            marker = token.spelled(WORDS if text.endswith("intertext") else LABEL)
            notes[marker] = render(note).strip()
            yield marker
        elif text in _STACKS and (stacked := _stacked_relation(tokens, index, notes)):
            yield stacked[0]
            index = stacked[1]
        elif text in ("\\left", "\\right") and (after := skip_spaces(tokens, index)) < len(tokens):
            yield token._replace(text=text + tokens[after].text, end=max(token.end, tokens[after].end))
            index = after + 1
        elif text + text_at(tokens, index) in _PAIRS:
            yield token._replace(text=_PAIRS[text + tokens[index].text], end=max(token.end, tokens[index].end))
            index += 1
        elif layout := _LAYOUT.match(text):
            if layout[1] == "begin":
                index = _skip_option(tokens, index, "[tbc]")
                index = argument_at(tokens, index)[1] if layout[2].endswith(("at", "IEEEeqnarray")) else index
        elif text in (ROW, "\\cr", "\\newline"):
            index = _skip_option(
                tokens, index + (text_at(tokens, index) == "*"), r"-?[\d.]+ *(pt|e[mx]|[cm]m|in|\\\w+)"
            )
            yield token.spelled(ROW)
        elif text in ("\\qquad", "\\hfill", "\\hspace"):
            index = argument_at(tokens, index + (text_at(tokens, index) == "*"))[1] if text == "\\hspace" else index
            yield token.spelled(GAP)
        elif text in _RESPELLED:
            yield token.spelled(_RESPELLED[text])
        elif text in RELATIONS and RELATIONS[text] not in ("\\to", "\\subset"):
            yield token.spelled(RELATIONS[text])
        elif text not in _DROPPED and not (_SIZE.fullmatch(text) and text_at(tokens, index) != "|"):
            yield token


def _text(whole: Tokens, content: Tokens, notes: dict[Token, str]) -> Tokens:
    """Text stays as it is, but for a unit of information and for `\\mbox{\\boldmath$x$}`."""
    phrase = render(content).strip()
    if not phrase.startswith("\\boldmath"):
        return () if phrase in ("bit", "bits", "nat", "nats") else whole
    inner = tuple(token for token in content if token.text not in ("\\boldmath", "\\bf", "$", "{", "}", " "))
    return (whole[0].spelled("\\boldsymbol"), whole[0].spelled("{"), *_clean(inner, notes), whole[-1].spelled("}"))


# Runs of tokens, and what stands for each.
_IDIOMS = (
    (re.compile(r"\^ ?(\\prime|\{ ?\\prime ?\})"), ("'",)),
    (re.compile(r"\^\{\}"), ()),
    (re.compile(r"\\(m?kern|mskip) ?-?[\d.]+ ?(mu|pt|e[mx])"), ()),
    (re.compile(r"\\iint"), ("\\int", "\\int")),
    (re.compile(r"\(\\#(?P<label>eq:[^() ]+)\)"), (LABEL,)),  # bookdown
)
_IDIOM_STARTS = words(r"^ ( \kern \mkern \mskip \iint")
_LONGEST_IDIOM = 60


def _idiom(tokens: Tokens, start: int, notes: dict[Token, str]) -> tuple[Tokens, int] | None:
    if tokens[start].text == "(" and text_at(tokens, start + 1) != "\\#":
        return None
    texts = [token.text for token in tokens[start : start + _LONGEST_IDIOM]]
    run = "".join(texts)
    for pattern, spellings in _IDIOMS:
        if match := pattern.match(run):
            end = start + bisect_left(list(accumulate(map(len, texts))), match.end()) + 1
            whole = tokens[start]._replace(end=max(tokens[start].end, tokens[end - 1].end))
            if label := match.groupdict().get("label"):
                notes[whole.spelled(LABEL)] = label
            return tuple(map(whole.spelled, spellings)), end
    return None


_PAIRS = {":=": ":=", "=:": "=:", "\\not=": "\\neq", "<=": "\\leq", ">=": "\\geq", "==": "="}


def _skip_option(tokens: Tokens, index: int, pattern: str) -> int:
    """The index after an optional argument of this form. Any other bracket belongs to the mathematics."""
    option = re.match(rf" ?\[ ?({pattern}) ?\]", "".join(token.text for token in tokens[index : index + 16]))
    return argument_at(tokens, index, "[", "]")[1] if option else index


def _unwrap(command: str, tokens: Tokens, index: int) -> tuple[Tokens, int]:
    kept: Tokens = ()
    index = _skip_option(tokens, index + (text_at(tokens, index) == "*"), r"\w+")
    for fate in _WRAPPERS[command]:
        argument, index = argument_at(tokens, index)
        kept = argument if fate == "k" else kept
    after = skip_spaces(tokens, index)
    if text_at(tokens, after) == _BRACES.get(command):
        label, index = argument_at(tokens, after + 1)
        if render(label) in (*TEXT_COMMANDS, "\\mathrm", "\\substack"):
            index = argument_at(tokens, index)[1]
    return kept, index


def _grouped(command: Token, kept: Tokens, following: str) -> Tokens:
    """What a brace spans is one term, as if in brackets. A colour or box changes nothing."""
    solid = [token.text for token in kept if token.text not in SPACES]
    if command.text not in _BRACES or not solid or solid[0] in ("+", "-"):
        return kept
    depth = 0
    for text in solid:
        depth += nesting(text)
        if depth == 0 and (text in ("+", "-") or following == "^"):
            return (command.spelled("("), *kept, Token(")", kept[-1].end - 1, kept[-1].end))
    return kept


def _stacked_relation(tokens: Tokens, index: int, notes: dict[Token, str]) -> tuple[Token, int] | None:
    above, index = argument_at(tokens, index)
    base, index = argument_at(tokens, index)
    solid = [token for token in base if token.text not in SPACES]
    if len(solid) != 1 or solid[0].text not in RELATIONS:
        return None
    note, relation = render(above).strip(), RELATIONS[solid[0].text]
    if relation == "=" and re.search(r"(?<![a-z])def(?![a-z:-])|\\Delta|\\triangle", note) and "ref" not in note:
        relation = ":="
    token = solid[0].spelled(relation)
    notes[token] = note
    return token, index


_OPENERS = words(r"{ ( [ \{ \langle \lbrace \lbrack \lfloor \lceil")
_CLOSERS = words(r"} ) ] \} \rangle \rbrace \rbrack \rfloor \rceil")


def nesting(text: str) -> int:
    """1 for a token that opens a bracket or environment, -1 for one that closes it, and 0 otherwise."""
    if len(text) > 5 and text[0] == "\\" and "arrow" not in text:
        if text.startswith(("\\left", "\\begin{")):
            return 1
        if text.startswith(("\\right", "\\end{")):
            return -1
    return (text in _OPENERS) - (text in _CLOSERS)


def split(tokens: Tokens, separators: tuple[str, ...]) -> list[Tokens]:
    """The pieces between separators that are outside all brackets."""
    pieces: list[Tokens] = []
    start = depth = 0
    for index, token in enumerate(tokens):
        depth += nesting(token.text)
        if depth == 0 and token.text in separators:
            pieces.append(tokens[start:index])
            start = index + 1
    return [*pieces, tokens[start:]]
