"""How a repair is put to the author: the sentence, and the least text that must change."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from symsml.checking.diagnosis.sites import Edit, Sites, within
from symsml.checking.mistakes import Mistake
from symsml.syntax.building import replaced
from symsml.syntax.printing import printed
from symsml.syntax.tree import Sign, Syntax

_SIDES = {None: "", 0: " on the left side", 1: " on the right side"}
_LONGEST_QUOTE, _CONTEXT = 70, 4


def described(sites: Sites, edits: Sequence[Edit]) -> str:
    """What was wrong, where, and what to write. The edits are one edit made in one or more places."""
    edit = edits[0]
    words = edit.mistake.words.format(*[part if isinstance(part, str) else printed(part) for part in edit.named])
    if edit.mistake is Mistake.SYMMETRIC_DERIVATIVE:
        return rf"it holds in {words}, so that a derivative G becomes G + G^\top - G \odot I; here each varies alone"
    # A lone symbol is shown with what stands around it.
    parent = sites.parent(edit.node)
    is_lone = len(printed(edit.node)) < 3 and not isinstance(edit.node, Sign) and parent is not sites.statement
    shown = parent if is_lone and parent is not None else edit.node
    old, new = _differing(printed(shown), printed(within(shown, edit.node, edit.replacement)))
    places = f", in all {len(edits)} places" if len(edits) > 1 else ""
    return f"{words}{_SIDES[sites.side(edit.node)]}: write {new} for {old}{places}"


def least_changes(sites: Sites, edits: Sequence[Edit]) -> tuple[tuple[Syntax, Syntax], ...]:
    """The smallest nodes whose text can be replaced, with their replacements.

    The 2 of `x^2` is none if it becomes n + 1, which needs braces; then the change is to the whole power.
    """
    changes = [pair for edit in edits for pair in _narrowed(edit.node, edit.replacement)]
    new = {id(old): replacement for old, replacement in changes}
    wide = {id(node): node for node in (_widened(sites, old, replacement) for old, replacement in changes)}
    outermost = [node for node in wide.values() if not any(id(each) in wide for each in sites.ancestors(node))]
    return tuple((node, replaced(node, new)) for node in outermost)


def _narrowed(old: Syntax, new: Syntax) -> Iterator[tuple[Syntax, Syntax]]:
    if new.written is not old:
        yield old, new
        return
    for before, after in zip(old.children, new.children, strict=True):
        if before is not after:
            yield from _narrowed(before, after)


def _widened(sites: Sites, old: Syntax, new: Syntax) -> Syntax:
    """The lowest node above `old` whose new text is all that differs in the printed side."""
    written = [old, *takewhile(lambda node: node.source and node.source == old.source, sites.ancestors(old))]
    top = written[-1]
    wanted = printed(within(top, old, new))
    for node in written:
        before, after = top.source[top.span.start : node.span.start], top.source[node.span.end : top.span.end]
        if wanted == before + printed(within(node, old, new)) + after:
            return node
    return top


def _shared(left: list[str], right: list[str]) -> int:
    return next((k for k, (a, b) in enumerate(zip(left, right, strict=False)) if a != b), min(len(left), len(right)))


def _differing(old: str, new: str) -> list[str]:
    """Both texts on one line, with long common ends cut off between words."""
    words = [text.split() for text in (old, new)]
    if max(len(old), len(new)) <= _LONGEST_QUOTE:
        return [" ".join(each) for each in words]
    head = max(0, _shared(*words) - _CONTEXT)
    tail = max(0, _shared(*[each[head:][::-1] for each in words]) - _CONTEXT)
    start, end = ("…" if cut else "" for cut in (head, tail))
    return [start + " ".join(each[head : len(each) - tail]) + end for each in words]
