"""Takes out of a formula what only affects its look, and gives each relation one spelling."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, groupby, takewhile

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
from symsml.syntax import vocabulary as known
from symsml.syntax.standard_symbols import labelled, negated, relation, standard
from symsml.terms.base import ValueRecord

ROW, COLUMN, GAP = "\\\\", "&", "\\quad"
LABEL, WORDS = "\\label", "\\intertext"

_IN_CHAINS = {r"\le": r"\leq", r"\ge": r"\geq", r"\ne": r"\neq", r"\sim_{iid}": r"\sim"}
# Each relation of the vocabulary, and its spelling in a chain. `\perp` belongs to a side, as in `X \perp Y \mid Z`.
RELATIONS = {
    spelling: _IN_CHAINS.get(sign, sign)
    for spelling, sign in known.SIGNS.items()
    if known.LEVELS.get(sign) == known.RELATION and sign != r"\perp"
}
ARROWS = words(r"\leftrightarrow \longleftrightarrow \therefore") | {
    spelling for spelling, sign in known.SIGNS.items() if known.LEVELS.get(sign) in (known.IFF, known.IMPLIES)
}
_EXTENSIBLE = known.spellings(
    r"""= \xlongequal \xequal; \to \xrightarrow \xrightharpoonup \xhookrightarrow \xtwoheadrightarrow;
    \gets \xleftarrow \xhookleftarrow; \mapsto \xmapsto;
    \implies \xRightarrow; \impliedby \xLeftarrow; \iff \xLeftrightarrow \xleftrightarrow"""
)
_BEFORE_FORMULAS = ("for", "if", "when", "where", "with", "subject to", "such that", "s.t", "provided")
# Words that are also set upright or left bare, with no \text.
_LINKING_WORDS = words("s.t. s.t a.s. a.e. i.e. w.p. where for forall if and with when otherwise subjectto suchthat")

_RESPELLED = dict.fromkeys(
    [*words(r"\, \; \: \> ~ \enspace \enskip \thinspace \medspace \thickspace"), "\\ "], THIN_SPACE
)
_RESPELLED |= dict.fromkeys(["\\!", "\\par", "\\space", "\\\n", "\\\t"], " ")
_RESPELLED |= {"\\operatornamewithlimits": "\\operatorname", "。": ".", "、": ",", "∀": "\\forall", "\\colon": ":"}
_RESPELLED |= {"\\vcentcolon": ":"} | dict.fromkeys(known.TEXT - TEXT_COMMANDS, "\\text")
_DROPPED = words(r"""\nonumber \notag \displaystyle \textstyle \scriptstyle \limits \nolimits \qedhere \qed
    \allowbreak \displaybreak \xspace \protect \strut \mathstrut \small \footnotesize \scriptsize \tiny \large \Large
    \relax \global \long \normalsize \hline \pause \blacksquare \checkmark \hdashline \IEEEnonumber \IEEEyesnumber
    \normalfont \nobreak \noindent \centering \hfil \smallskip \medskip \bigskip \LARGE \huge \Huge""")
# A width well under a quad.
_NARROW = re.compile(r"-.*|[0-5]?(\.\d+)? ?(pt|mu)|[01]?(\.\d+)? ?(mm|ex)|0?\.[0-4]\d* ?em|0?\.[01]\d* ?cm")
_LAYOUT = re.compile(rf"\\(begin|end)\{{({MATH_ENVIRONMENTS}|aligned|alignedat|split|gathered|multlined)\*?\}}")

# For each command, what becomes of its arguments: k is kept, d is dropped.
_WRAPPERS = {
    **dict.fromkeys(
        words(r"\phantom \hphantom \vphantom \vspace \color \mspace \cline \require \noalign \leftroot \uproot"), "d"
    ),
    "\\mathchoice": "kddd",
    **dict.fromkeys(words(r"\textcolor \colorbox \cancelto \class \cssId \href \style \raisebox"), "dk"),
    **dict.fromkeys(
        words(r"""\boxed \ensuremath \mathrel \mathbin \mathord \mathop \vcenter \smash \cancel \bcancel \xcancel
            \lefteqn \bbox \smashoperator \rlap \llap \clap \eqalign \displaylines \mathclap \mathllap \mathrlap
            \shoveleft \shoveright \MoveEqLeft \Aboxed \underbrace \overbrace \underbracket \overbracket"""),
        "k",
    ),
}
_BRACES = {"\\underbrace": "_", "\\underbracket": "_", "\\overbrace": "^", "\\overbracket": "^"}
_STACKS = ("\\overset", "\\stackrel", "\\underset")
# Commands that are not worth a look in the table of rare symbols.
_MARKUP = words(r"\label \tag \intertext \hspace \hfill \newline \because").union(
    ARROWS, _RESPELLED, _DROPPED, _WRAPPERS
)
# The commonest tokens that no rule changes.
_PLAIN = words(r"{ } _ ) + , | \frac \sum \mathbf \mathbb \mathcal \top \partial").union(
    known.GREEK, known.ACCENTS, " "
)
_FIRST_LETTERS = frozenset(word[0] for word in _LINKING_WORDS)
MAX_MARKUP_DEPTH = 100


class MarkupError(Exception):
    """A formula's markup nests too deeply to be read."""


class Cleaned(ValueRecord):
    """`notes` holds what was written over a relation, in a label or between rows, by the token that stands for it.

    For a space that is wider than a thin one, it holds the command.
    """

    tokens: Tokens
    notes: dict[Token, str]


def clean(tokens: Tokens) -> Cleaned:
    depth = 0
    for token in tokens:
        depth = max(0, depth + (token.text == "{") - (token.text == "}"))
        if depth > MAX_MARKUP_DEPTH:
            raise MarkupError(f"braces nest more than {MAX_MARKUP_DEPTH} deep")
    notes: dict[Token, str] = {}
    return Cleaned(tuple(_clean(tuple(map(_respelled, tokens)), notes)), notes)


def _respelled(token: Token) -> Token:
    """A rare spelling, such as a full-width comma, as the vocabulary has it."""
    symbol = standard(token.text) if not token.text.isascii() else None
    is_sign = symbol and symbol.kind == "known" and symbol.spelling in known.SIGNS
    return token.spelled(symbol.spelling) if symbol and is_sign and token.text not in "′″‴" else token


def _clean(tokens: Tokens, notes: dict[Token, str]) -> Iterator[Token]:
    index = 0
    braced: list[bool] = []
    while index < len(tokens):
        token = tokens[index]
        text = token.text
        index += 1
        if text in _PLAIN or (text.isalnum() and text not in _FIRST_LETTERS):
            yield token
        elif (linking := _linking_word(tokens, index - 1)) is not None:
            yield from linking[0]
            index = linking[1]
        elif text == "\\hookrightarrow" and _before(tokens, index - 1) in (ROW, COLUMN, GAP):
            continue  # It marks a continued row.
        elif text_at(tokens, index - 2) not in ("^", "_") and (related := _relation(tokens, index - 1, notes)):
            yield related[0]
            index = related[1]
        elif text in ("\\vdotswithin", "\\shortvdotswithin"):
            index = argument_at(tokens, index)[1]
            yield from map(token.spelled, (" ", "\\vdots") if text == "\\vdotswithin" else (ROW, "\\vdots", ROW))
        elif text in ("[", "]") and _faces_outwards(tokens, index - 1):
            yield token.spelled("(" if text == "]" else ")")
        elif text == "\\mathop" and (named := _operator_name(tokens, index - 1)):
            yield from named[0]
            index = named[1]
        elif text in _WRAPPERS:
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
        elif text in ("\\left", "\\right") and (after := skip_spaces(tokens, index)) < len(tokens):
            sized = text + tokens[after].text
            yield token._replace(
                text={"\\left]": "\\left(", "\\right[": "\\right)"}.get(sized, sized),
                end=max(token.end, tokens[after].end),
            )
            index = after + 1
        elif layout := _LAYOUT.match(text):
            # Rows within a brace are cases or a system, and no layout.
            if layout[1] == "begin":
                braced.append(_before(tokens, index - 1) in ("\\{", "\\lbrace"))
                if braced[-1]:
                    yield from map(token.spelled, ("\\begin{array}", "{", "l", "}"))
            elif braced and braced.pop():
                yield token.spelled("\\end{array}")
            if layout[1] == "begin":
                index = _skip_option(tokens, index, "[tbc]")
                index = argument_at(tokens, index)[1] if layout[2].endswith(("at", "IEEEeqnarray")) else index
        elif text in (ROW, "\\cr", "\\newline"):
            index = _skip_option(
                tokens,
                index + (text_at(tokens, index) == "*"),
                r"[-+]?([\d.]+ *(pt|e[mx]|[cm]m|in|\\\w+)|\\jot|\\\w+skip\w*)",
            )
            yield token.spelled(ROW)
        elif text == "\\hspace":
            width, index = argument_at(tokens, index + (text_at(tokens, index) == "*"))
            yield token.spelled(" " if _NARROW.fullmatch(render(width).strip()) else GAP)
        elif text in ("\\qquad", "\\hfill"):
            yield token.spelled(GAP)
        elif text in _RESPELLED:
            if _RESPELLED[text] == THIN_SPACE != text:
                notes[token.spelled(THIN_SPACE)] = text
            yield token.spelled(_RESPELLED[text])
        elif text in known.SIZES:
            delimiter, end = argument_at(tokens, index)
            if render(delimiter).strip() not in known.SIGNS:
                continue
            sided = {"<": "\\langle", ">": "\\rangle"} if known.SIZES[text] != "middle" else {}
            if render(delimiter) in ("|", "\\|", "\\vert", "\\Vert"):
                yield token
            yield from (part.spelled(sided.get(part.text, part.text)) for part in delimiter if part.text != ".")
            index = end
        elif text not in _DROPPED:
            yield token


def _before(tokens: Tokens, index: int) -> str:
    """The text before this token, spaces apart."""
    return text_at(tokens, index - 1 - (text_at(tokens, index - 1) == " "))


def _faces_outwards(tokens: Tokens, index: int) -> bool:
    """Whether this square bracket is the open end of an interval, as in `]0, 1[`."""
    if tokens[index].text == "]":
        return _before(tokens, index) in ("\\in", "\\subset", "\\subseteq", "=", "\\cup", "\\times") or index == 0
    earlier = [token.text for token in reversed(tokens[max(0, index - _LONGEST_IDIOM) : index])]
    inside = list(takewhile(lambda text: text not in ("[", "]"), earlier))
    following = text_at(tokens, skip_spaces(tokens, index + 1))
    ends = following in ("", ",", ".", ")", "}", "\\}", "=", "\\cup", "\\times", GAP) or following.startswith("\\end{")
    return ends and inside.count(",") == 1 and len(inside) < len(earlier)


def _linking_word(tokens: Tokens, start: int) -> tuple[Tokens, int] | None:
    """`s.t.`, `\\mathrm{where}` or a bare `for` between spaces, as `\\text`; and the index after it."""
    first = tokens[start]
    if first.text in ("\\mathrm", "\\operatorname"):
        word, end = argument_at(tokens, start + 1)
    elif first.text.isalpha() and text_at(tokens, start - 1) in ("", " ", ",", COLUMN, ROW, *_RESPELLED):
        word = tuple(takewhile(lambda token: token.text.isalpha() or token.text == ".", tokens[start : start + 10]))
        end = start + len(word)
        spaces = (GAP, "\\qquad", COLUMN, *_RESPELLED)
        is_product = render(word) == "if" and _before(tokens, start) == THIN_SPACE
        if is_product or ("." not in render(word) and _before(tokens, start) not in spaces):
            return None
    else:
        return None
    letters = "".join(token.text for token in word if token.text.isalpha() or token.text == ".")
    if letters not in _LINKING_WORDS or _before(tokens, start) in ("^", "_", "{"):
        return None
    return (first.spelled("\\text"), first.spelled("{"), *word, tokens[end - 1].spelled("}")), end


def _operator_name(tokens: Tokens, start: int) -> tuple[Tokens, int] | None:
    """`\\mathop{\\rm span}` or `\\mathop{\\mathrm{span}}`, as `\\operatorname`; and the index after it."""
    content, end = argument_at(tokens, start + 1)
    solid = [token for token in content if token.text not in (*SPACES, "{", "}")]
    font, word = [token.text for token in solid[:1]], solid[1:]
    is_upright = font in (["\\rm"], ["\\mathrm"], ["\\text"], ["\\textrm"])
    if not (is_upright and len(word) > 1 and all(token.text.isalpha() for token in word)):
        return None
    # A word in two parts, as in `\mathrm{d} x`, is no name.
    if render(word) not in render(content):
        return None
    return (*map(tokens[start].spelled, ("\\operatorname", "{")), *word, tokens[end - 1].spelled("}")), end


def _text(whole: Tokens, content: Tokens, notes: dict[Token, str]) -> Tokens:
    """Text stays as it is, but for a unit of information and for `\\mbox{\\boldmath$x$}`."""
    phrase = render(content).strip()
    if phrase in (",", ".", ";", "(", ")", "[", "]"):
        return tuple(token for token in content if token.text == phrase)
    if not phrase.startswith("\\boldmath"):
        pieces = [tuple(run) for is_dollar, run in groupby(content, lambda token: token.text == "$") if not is_dollar]
        if (
            len(pieces) > 1
            and content[0].text != "$"
            and render(pieces[0]).lower().strip(" (,").startswith(_BEFORE_FORMULAS)
        ):
            return tuple(_words_and_formulas(whole[0], pieces, notes))
        if "\\hspace" in (token.text for token in content):
            spaced = [token.spelled(" ") if token.text == GAP else token for token in _clean(content, notes)]
            return (*whole[:1], whole[0].spelled("{"), *spaced, whole[-1].spelled("}"))
        return () if phrase in ("bit", "bits", "nat", "nats") else whole
    inner = tuple(token for token in content if token.text not in ("\\boldmath", "\\bf", "$", "{", "}", " "))
    return (whole[0].spelled("\\boldsymbol"), whole[0].spelled("{"), *_clean(inner, notes), whole[-1].spelled("}"))


def _words_and_formulas(command: Token, pieces: list[Tokens], notes: dict[Token, str]) -> Iterator[Token]:
    """`\\text{for $x > 0$}` as `\\text{for } x > 0`. The pieces are words and formulas in turn."""
    for place, piece in enumerate(pieces):
        if place % 2:
            yield from _clean(piece, notes)
        elif any(token.text.isalpha() for token in piece):
            yield from (command, command.spelled("{"), *piece, piece[-1].spelled("}"))
        else:
            yield from (token for token in piece if token.text == ",")


# Runs of tokens, and what stands for each.
_IDIOMS = (
    (re.compile(r"\^ ?(\\prime|\{ ?\\prime ?\})"), ("'",)),
    (re.compile(r"\^\{\}"), ()),
    (re.compile(r"\^\{\{\}\^(1|\{1\})(/|\{/\})(\{\})?_(2|\{2\})\}"), ("^", "{", "1", "/", "2", "}")),  # a slanted half
    (re.compile(r"\\(m?kern|[mh]skip) ?-?[\d.]+ ?(mu|pt|e[mx])"), ()),
    (re.compile(r"\(\\#(?P<label>eq:[^() ]+)\)"), (LABEL,)),  # bookdown
)
_IDIOM_STARTS = words(r"^ ( \kern \mkern \mskip \hskip")
_LONGEST_IDIOM, _LONGEST_LABEL = 60, 300


def _idiom(tokens: Tokens, start: int, notes: dict[Token, str]) -> tuple[Tokens, int] | None:
    if tokens[start].text == "(" and text_at(tokens, start + 1) != "\\#":
        return None
    longest = _LONGEST_LABEL if tokens[start].text == "(" else _LONGEST_IDIOM
    texts = [token.text for token in tokens[start : start + longest]]
    run = "".join(texts)
    for pattern, spellings in _IDIOMS:
        if match := pattern.match(run):
            end = start + bisect_left(list(accumulate(map(len, texts))), match.end()) + 1
            whole = tokens[start]._replace(end=max(tokens[start].end, tokens[end - 1].end))
            if label := match.groupdict().get("label"):
                notes[whole.spelled(LABEL)] = label
            return tuple(map(whole.spelled, spellings)), end
    return None


_PAIRS = {":=": ":=", "=:": "=:", "<=": "\\leq", ">=": "\\geq", "==": "=", "<<": "\\ll", ">>": "\\gg", "->": "\\to"}
_PAIRS |= {"=>": "\\implies", ":\\equiv": ":=", "\\colon=": ":=", "\\vcentcolon=": ":="}
# With a subscript, these are orders or equivalences of some other kind.
_ORDERS = words(r"< > \le \ge \prec \preceq \succ \succeq \equiv \approx")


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
    if solid and solid[0] in known.SWITCHES:  # The font ends with the argument.
        return (command.spelled("{"), *kept, Token("}", kept[-1].end - 1, kept[-1].end))
    if command.text not in _BRACES or not solid or solid[0] in ("+", "-"):
        return kept
    depth = 0
    for text in solid:
        depth += nesting(text)
        if depth == 0 and (text in ("+", "-") or following == "^"):
            return (command.spelled("("), *kept, Token(")", kept[-1].end - 1, kept[-1].end))
    return kept


@lru_cache(maxsize=1024)
def is_relation(text: str) -> bool:
    """Whether a token of a cleaned formula ends a side."""
    if text in RELATIONS or text.startswith(("\\not\\", "\\not<", "\\not>", "\\overset{")):
        return True
    return text not in _MARKUP and (symbol := standard(text)) is not None and symbol.kind == "relation"


def _relation(tokens: Tokens, start: int, notes: dict[Token, str]) -> tuple[Token, int] | None:
    """The relation or arrow that starts here, with any stroke and labels, as one token; and the index after it."""
    token, index, label = tokens[start], start + 1, ""
    if token.text in (*_STACKS, "\\mathop", "\\mathrel"):
        above, index = argument_at(tokens, index) if token.text in _STACKS else ((), index)
        base, index = argument_at(tokens, index)
        if len(base) > _LONGEST_IDIOM or sum(part.text in (*_STACKS, "\\mathop", "\\mathrel") for part in base) > 1:
            return None
        solid = [part for part in _clean(base, notes) if part.text not in (*SPACES, "{", "}")]
        if len(solid) != 1 or not (is_relation(solid[0].text) or solid[0].text in ARROWS):
            return None
        token, label = solid[0], f"{render(above).strip()} {notes.get(solid[0], '')}".strip()
    elif token.text == "\\not":
        index = skip_spaces(tokens, index) + 1
        if not (sign := relation(text_at(tokens, index - 1) or " ")):
            return None
        token = Token(negated(sign), token.start, max(token.end, tokens[index - 1].end), token.depth)
    elif token.text in _EXTENSIBLE and token.text.startswith("\\x"):
        index = argument_at(tokens, index, "[", "]")[1] if text_at(tokens, index) == "[" else index
        above, index = argument_at(tokens, index)
        token, label = token.spelled(_EXTENSIBLE[token.text]), render(above).strip()
    else:
        after = skip_spaces(tokens, index) if token.text in (":", "\\colon") else index
        if after < len(tokens) and (pair := _PAIRS.get(token.text + tokens[after].text)):
            token, index = token._replace(text=pair, end=max(token.end, tokens[after].end)), after + 1
    if not is_relation(token.text) and token.text not in ARROWS:
        return None
    sign = known.SIGNS.get(token.text, token.text)
    while text_at(tokens, after := index + (text_at(tokens, index) == "\\limits")) in ("^", "_"):
        script, index = argument_at(tokens, after + 1)
        label = render(script).strip()
        if tokens[after].text == "_" and sign in _ORDERS and not label.startswith(("(", "\\text")):
            sign = f"\\overset{{{label}}}{{{sign}}}"
    sign = labelled(sign, label) if label and sign in known.LEVELS and sign not in (*ARROWS, "\\to") else sign
    keeps_spelling = sign in ("\\to", "\\subseteq", "\\supseteq") or token.text in ARROWS
    token = token if keeps_spelling else token.spelled(_IN_CHAINS.get(sign, sign))
    if label:
        notes[token] = label
    return token, index


_OPENERS = words(r"{ ( [ \{ \langle \lbrace \lbrack \lfloor \lceil \llbracket \lparen \lgroup \lang ⟨ ⌊ ⌈")
_CLOSERS = words(r"} ) ] \} \rangle \rbrace \rbrack \rfloor \rceil \rrbracket \rparen \rgroup \rang ⟩ ⌋ ⌉")


@lru_cache(maxsize=1024)
def nesting(text: str) -> int:
    """1 for a token that opens a bracket or environment, -1 for one that closes it, and 0 otherwise."""
    if len(text) > 5 and text[0] == "\\" and "arrow" not in text and "harpoon" not in text:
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
