"""Which chains say when others hold, and which others."""

from symsml.errors import ReadError
from symsml.formats.tokens import Tokens, compact, render, words
from symsml.syntax import vocabulary as known
from symsml.syntax.chains.chain import Chain
from symsml.syntax.chains.layout import Item, items, phrase
from symsml.syntax.markup import ARROWS, RELATIONS
from symsml.syntax.parser import parse
from symsml.syntax.tree import joined

# The most chains of one row that share a condition. It keeps the work linear.
MOST_SHARED = 20
_CONSTRAINS = words("st subject subjectto subj such suchthat")
_OPENS = _CONSTRAINS | words(r"\forall \exists for forall if when whenever provided assuming given as")
_BOUNDS = words(r"< > \leq \geq \neq \succ \succeq \prec \preceq \ll \gg \in \notin \subseteq \supseteq")
_REASONS = words(r"\because since because by using from")
# Tokens that may stand in a list of symbols, besides letters.
_DRESSING = words(r"_ ^ ' , { ( | \| \vert \lvert \rvert \left| \dots \ldots \cdots") | {*known.FONTS, *known.ACCENTS}
_DOTS = words(r"\dots \ldots \cdots \dotsc …")


def _words(lead: str) -> list[str]:
    return [
        word.strip("()[],:").replace(".", "") for word in lead.lower().replace("s. t", "st").split() if word != "a.s."
    ]


def opens_condition(lead: str) -> bool:
    """Whether these words, such as "for all" or "s.t.", are followed by a condition."""
    said = _words(lead)
    starts = next((place for place, word in enumerate(said) if word not in ("and", "or", "only", "")), 0)
    return bool(said) and said[starts] in _OPENS and not {"then", "only"} & set(said[starts:])


def gives_reason(lead: str) -> bool:
    return not _REASONS.isdisjoint(_words(lead))


def is_property(item: Item) -> bool:
    """Whether this is text such as "is even" or "symmetric"."""
    said = phrase(item).split() if item.text == "\\text" else []
    return bool(said) and (said[0] in ("is", "are") or said[0].strip(",.") in known.PROSE - {"otherwise", "else"})


def _letters(tokens: Tokens) -> set[str]:
    return {token.text for token in tokens if token.text.isalpha() or token.text in known.GREEK}


def is_symbols(side: Tokens) -> bool:
    """Whether the side is a symbol, its size, or a list of symbols: `x_i`, `|r|`, `i, j`."""
    parts = items(side)
    commas = sum(part.text == "," for part in parts)
    is_power = any(part.text == "^" and compact(part.tokens).strip("^{}").isdigit() for part in parts)
    if is_power or any(part.text == "(" for part in parts[1:]):
        return False
    letters = [part for part in parts if part.text in ("{", "(", "\\left|") or _letters(part.tokens[:1])]
    return 0 < len(letters) <= commas + 1 and all(part in letters or part.text in _DRESSING for part in parts)


def has_commas(side: Tokens) -> bool:
    """Whether the side has a comma outside all brackets and numbers."""
    try:
        return joined(parse(render(side)), ",")
    except ReadError:
        return any(part.text == "," for part in items(side))


def _is_range(chain: Chain) -> bool:
    """Whether the chain lists the values of an index, as `i = 1, \\dots, n` and `k = 0, 1` do."""
    if not (chain.is_equation and len(chain.sides) == 2 and is_symbols(chain.sides[0])):
        return False
    texts = [part.text for part in items(chain.sides[1])]
    if "," in texts:
        return has_commas(chain.sides[1])
    if "+" in texts:
        return False
    return texts.count(".") > 1 or (texts[:1] in (["0"], ["1"]) and not _DOTS.isdisjoint(texts))


def _is_bound(chain: Chain) -> bool:
    return bool(chain.relations) and all(RELATIONS.get(sign.text) in _BOUNDS for sign in chain.relations)


def _bounds_symbol(chain: Chain) -> bool:
    """Whether the chain is such as `x > 0`, `0 \\le x \\le 1`, `i \\ne j` or `x \\in X`."""
    is_limit = len(chain.sides) == 2 and compact(chain.sides[1]).lstrip("+") in ("0", "\\infty")
    if not (_is_bound(chain) or (is_limit and RELATIONS.get(chain.relations[0].text) == "\\to")):
        return False
    subjects = chain.sides[:1] if _letters(chain.sides[0]) and len(chain.sides) == 2 else chain.sides
    return any(map(is_symbols, subjects))


def _fixes_symbol(chain: Chain) -> bool:
    """Whether the chain is such as `n = 2`. With a script, as in `a_0 = 1`, it is a statement of its own."""
    return chain.is_equation and len(items(chain.sides[0])) == 1 and not any(map(_letters, chain.sides[1:]))


def _qualifies(chain: Chain, statements: list[Chain]) -> bool:
    """Whether a chain with no word such as "for" before it restricts the symbols of the statements before it."""
    if not (statements and statements[-1].relations) or not set(_words(chain.lead)) <= {"", "where", "with", "and"}:
        return False
    if not chain.relations:
        return not chain.opens_row and any(map(is_property, items(chain.sides[0])[1:]))
    if _is_range(chain):
        return not _is_range(statements[-1])
    # `x > 0, y > 0` is a list of equals.
    is_peer = _bounds_symbol(statements[-1]) and sum(bool(_letters(side)) for side in statements[-1].sides) == 1
    earlier = set().union(*(_letters(side) for statement in statements for side in statement.sides))
    is_shared = any(_letters(side) & earlier for side in chain.sides)
    return _bounds_symbol(chain) and is_shared and not is_peer and (not chain.opens_row or bool(chain.lead))


def attach_conditions(chains: list[Chain]) -> None:
    """Flag the conditions, and give each to the chains before it in its row, or else after it, or else above it."""
    statements: list[Chain] = []
    ahead: list[Chain] = []
    is_constraint = has_rows = is_closed = False
    for place, chain in enumerate(chains):
        before = chains[place - 1] if place else Chain()
        goes_on = set(_words(chain.lead)) <= {"", "and", "or"}
        if not _CONSTRAINS.isdisjoint(_words(chain.lead)):
            is_constraint, has_rows = True, chain.opens_row
        elif not goes_on or (chain.opens_row and not has_rows and not _is_bound(chain)):
            is_constraint = False
        if any(sign.text in (":=", "\\gets") for sign in chain.relations):
            chain.is_condition = False
        elif is_constraint or opens_condition(chain.lead):
            chain.is_condition = True
        elif before.is_condition and goes_on and not chain.opens_row and not chain.is_condition:
            has_own = any(
                opens_condition(after.lead) and not after.opens_row for after in chains[place + 1 : place + 2]
            )
            is_like = _is_range(chain) or _bounds_symbol(chain) or (_fixes_symbol(chain) and not has_own)
            is_last = all(after.opens_row for after in chains[place + 1 : place + 2])
            # What a row's opening conditions lead up to is its statement, whatever its form.
            chain.is_condition = is_like and not (ahead and is_last and len(chain.sides) > 1 and not statements)
        else:
            chain.is_condition = chain.is_condition or _qualifies(chain, statements)
        if chain.opens_row:
            ahead = []
        if not chain.is_condition:
            starts_anew = chain.opens_row or is_closed or chain.lead in ARROWS
            statements = [chain] if starts_anew else [*statements[-MOST_SHARED:], chain]
            chain.conditions += ahead
            is_closed = False
        elif (chain.opens_row or ahead) and not is_constraint and _leads_up(chains, place):
            ahead, statements = [*ahead[-MOST_SHARED:], chain], []
        else:
            for statement in statements:
                statement.conditions.append(chain)
            is_closed = True


def _leads_up(chains: list[Chain], place: int) -> bool:
    """Whether a condition that opens its row is followed there by what it is a condition of."""
    for later in range(place + 1, min(place + MOST_SHARED, len(chains))):
        chain = chains[later]
        if chain.opens_row:
            break
        if not opens_condition(chain.lead) and not (
            (_is_range(chain) or _bounds_symbol(chain)) and _has_above(chains, place)
        ):
            return True
    return not _has_above(chains, place)


def _has_above(chains: list[Chain], place: int) -> bool:
    return any(not chain.is_condition for chain in chains[max(0, place - MOST_SHARED) : place])
