"""Which symbols a piece of mathematics mentions. It works on tokens, so it also serves text that can't be parsed."""

import re
from functools import lru_cache
from typing import NamedTuple

from symsml.formats.tokens import (
    SPACES,
    TEXT_COMMANDS,
    Tokens,
    argument_at,
    compact,
    render,
    skip_spaces,
    text_at,
    tokenize,
    words,
)
from symsml.syntax.markup import nesting, split
from symsml.syntax.vocabulary import BARE_WORDS

IDENTITIES = frozenset({"I", "\\mathbf I"})
ZEROS = frozenset({"0", "\\mathbf{0}", "\\boldsymbol{0}", "\\bm{0}", "\\vec{0}"})
CONSTANTS = IDENTITIES | {"e", "d", "\\pi", "\\Gamma"}
_GREEK = (
    "alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi pi varpi rho varrho "
    "sigma varsigma tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega ell"
)
_LETTERS = frozenset("\\" + name for name in _GREEK.split())
_BOLD = dict.fromkeys(words(r"\mathbf \boldsymbol \bm \pmb \bold \bf"), "\\mathbf")
_DECORATIONS = _BOLD | {"\\widehat": "\\hat", "\\widetilde": "\\tilde", "\\overline": "\\bar"}
_DECORATIONS |= {name: name for name in words(r"\hat \tilde \bar \vec \check \dot \mathcal \mathscr \mathbb \mathsf")}
_WORDS = TEXT_COMMANDS | {"\\mathrm", "\\operatorname", "\\mathit"}
_OPERATOR = re.compile(
    r"(\\mathbb )?E|\\mathbb [RNZV]|(?i:var|cov|tr|trace|det|diag|vec|exp|log|ln|sign|sgn|rank|(arg)?(min|max))"
)
_TRANSPOSE = re.compile(r"\\top|\\intercal|(\\math[a-z]+|\\text[a-z]*)? ?\{?T\}?")
_BOUND_INDEX = re.compile(r"\\(?:sum|prod) ?(?:\^\{?\w\}?)?_\{? ?([a-z])")
_ACRONYMS = "|".join(sorted(word for word in BARE_WORDS if word.isupper()))
_BARE_WORD = re.compile(rf"([A-Z]{{3,}}|KL|[Vv]ar|[Cc]ov)(?= ?(\\left)?[(\[])|({_ACRONYMS})(?![A-Za-z])")
_MAX_SCRIPT_DEPTH = 8
_MAX_ARGUMENT_TOKENS = 100


class Use(NamedTuple):
    """One occurrence, as `tokens[start:end]` with its scripts. `stem` is the letter with its fonts and accents."""

    stem: str
    subscript: str
    superscript: str
    start: int
    end: int

    @property
    def is_transposed(self) -> bool:
        return bool(_TRANSPOSE.fullmatch(self.superscript))

    @property
    def name(self) -> str:
        """What tells it from other symbols: `x_1`, `x_2` and `x^*` differ, while `x_i`, `x_j^2` and `x` do not."""
        if not (self.subscript or self.superscript):
            return self.stem
        label = f"_{self.subscript}" if self.subscript.strip("ijkl,' ") else ""
        mark = re.match(r"'+|\*|\\ast|\\star|\\(?:text|math)\w*\{\w\w+\}|new|old", self.superscript)
        return self.stem + label + (f"^{mark[0]}" if mark else "")


@lru_cache(maxsize=256)
def uses(tokens: Tokens) -> tuple[Use, ...]:
    """The symbols from left to right. Those inside scripts follow their bearer, and have its range."""
    return tuple(_uses(tokens, 0))


def _uses(tokens: Tokens, depth: int) -> list[Use]:
    found: list[Use] = []
    index = 0
    while index < len(tokens):
        if tokens[index].text == "^" and _TRANSPOSE.fullmatch(render((script := _script(tokens, index + 1))[0])):
            index = script[1]
            continue
        stem, inner, end = _stem(tokens, index)
        if not stem:
            index = end
            continue
        subscript, superscript, _ = _scripts(inner, 0)
        below, above, end = _scripts(tokens, end)
        subscript, superscript = subscript or below, superscript or above
        if not _OPERATOR.fullmatch(stem):
            # One letter names many densities, which their arguments tell apart.
            arguments = _bracket_at(tokens, end) if stem in ("p", "q", "P") else ()
            found.append(Use(stem, compact(subscript + arguments), compact(superscript), index, end))
        if depth < _MAX_SCRIPT_DEPTH and (subscript or superscript):
            scripts = _uses(subscript, depth + 1) + _uses(superscript, depth + 1) * (not _is_mark(superscript))
            found += [
                use._replace(start=index, end=end)
                for use in scripts
                if not use.stem[1:].isalpha() or use.stem[0] == "\\"
            ]
        index = end
    return found


def names(tokens: Tokens) -> frozenset[str]:
    return frozenset(use.name for use in uses(tokens))


@lru_cache(maxsize=1024)
def uses_in(latex: str) -> tuple[Use, ...]:
    return uses(tokenize(latex))


@lru_cache(maxsize=1024)
def names_in(latex: str) -> frozenset[str]:
    return frozenset(use.name for use in uses_in(latex))


def free_names(latex: str) -> frozenset[str]:
    """The names other than the indices of sums and products."""
    return names_in(latex) - set(_BOUND_INDEX.findall(latex))


def families_in(latex: str) -> frozenset[str]:
    """The stems that bear a running index."""
    return frozenset(use.stem for use in uses_in(latex) if re.fullmatch(r"[ijkntl]([-+]\d)?", use.subscript))


def recurring(equation: str) -> frozenset[str]:
    """The family of the lone member on the left, if the right side has it too."""
    left, _, right = equation.partition("=")
    return families_in(left) & families_in(right) if bare_symbol(tokenize(left.rstrip(": "))) else frozenset()


def stems(tokens: Tokens) -> frozenset[str]:
    return frozenset(use.stem for use in uses(tokens))


def bare_symbol(tokens: Tokens) -> Use | None:
    """The symbol, if these tokens are one symbol and no power or transpose of it."""
    tokens = tokens[skip_spaces(tokens, 0) :]
    found = uses(tokens)
    if not found or found[0].start > 0 or skip_spaces(tokens, found[0].end) < len(tokens):
        return None
    return None if _is_operation(found[0].superscript) else found[0]


def definable(tokens: Tokens) -> Use | None:
    """The name, if these tokens can stand left of `:=`: a symbol, or a function of plain symbols."""
    found = uses(tokens)
    if not found or found[0].start > 0 or (_is_operation(found[0].superscript) and not _is_variance(found[0])):
        return None
    rest = [token for token in tokens[found[0].end :] if token.text not in SPACES]
    if not rest:
        return found[0]
    if nesting(rest[0].text) <= 0 or nesting(rest[-1].text) >= 0:
        return None
    arguments = split(tuple(rest[1:-1]), (",", ";", "|", "\\mid", "\\lvert", "\\vert"))
    distinct = len({compact(argument) for argument in arguments}) == len(arguments)
    return found[0] if distinct and all(map(bare_symbol, arguments)) else None


def _bracket_at(tokens: Tokens, index: int) -> Tokens:
    index = skip_spaces(tokens, index)
    opener = text_at(tokens, index)
    if opener not in ("(", "\\left(") or compact(tokens[index + 1 : index + 5]).startswith("1-"):
        return ()
    return argument_at(tokens[index : index + _MAX_ARGUMENT_TOKENS], 0, opener, ")" if opener == "(" else "\\right)")[0]


def _is_operation(superscript: str) -> bool:
    return bool(re.fullmatch(r"-?[\d/.]+|\*?T|.*\\top", superscript) or _TRANSPOSE.fullmatch(superscript))


def _is_variance(use: Use) -> bool:
    return use.superscript == "2" and use.stem.split()[-1] in ("\\sigma", "s", "S")


def _is_mark(superscript: Tokens) -> bool:
    return _is_operation(text := compact(superscript)) or text in ("new", "old")


def _is_letter(text: str) -> bool:
    return text in _LETTERS or (len(text) == 1 and text.isalpha())


def _stem(tokens: Tokens, index: int) -> tuple[str, Tokens, int]:
    """The stem that starts here if any, the scripts inside its braces, and the index after it."""
    text = tokens[index].text
    if text in _WORDS:
        word, end = argument_at(tokens, index + 1 + (text_at(tokens, index + 1) == "*"))
        spelled = compact(word)
        return ("" if spelled in ("d", "e") else spelled), (), end
    if text in _DECORATIONS:
        return _decorated(tokens, index)
    if not _is_letter(text):
        return "", (), index + 1
    if not (text.isupper() or text in "vc") or len(text_at(tokens, index + 1)) != 1:
        return text, (), index + 1
    word_match = _BARE_WORD.match(render(tokens[index : index + 8]))
    return (word_match[0], (), index + word_match.end()) if word_match else (text, (), index + 1)


def _decorated(tokens: Tokens, start: int) -> tuple[str, Tokens, int]:
    decorations: set[str] = set()
    index, depth = start, 0
    while (text := text_at(tokens, index)) in (*_DECORATIONS, "{", " ") and index < start + 16:
        decorations |= {_DECORATIONS[text]} if text in _DECORATIONS else set()
        depth += text == "{"
        index += 1
    if not _is_letter(text):
        return "", (), start + 1
    inner: Tokens = ()
    index += 1
    for _ in range(depth):
        end = _scripts(tokens, index)[2]
        inner += tokens[index:end]
        index = skip_spaces(tokens, end)
        if text_at(tokens, index) != "}":
            return "", (), start + 1
        index += 1
    return " ".join([*sorted(decorations), text]), inner, index


def _script(tokens: Tokens, index: int) -> tuple[Tokens, int]:
    script, end = argument_at(tokens, index)
    if len(script) == 1 and script[0].text in (*_WORDS, *_DECORATIONS):
        end = argument_at(tokens, end)[1]
        script = tokens[skip_spaces(tokens, index) : end]
    return script, end


def _scripts(tokens: Tokens, index: int) -> tuple[Tokens, Tokens, int]:
    subscript: Tokens = ()
    superscript: Tokens = ()
    while (text := text_at(tokens, after := skip_spaces(tokens, index))) in ("_", "^", "'"):
        script, index = ((tokens[after],), after + 1) if text == "'" else _script(tokens, after + 1)
        if text == "_":
            subscript = script
        else:
            superscript += script
    return subscript, superscript, index
