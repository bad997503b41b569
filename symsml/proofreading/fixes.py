"""Edits to the author's own source: the repair of a slip, or the comment that would settle a step."""

from collections.abc import Iterator
from itertools import takewhile

from symsml.discourse.passages import Side
from symsml.discourse.planning import Step
from symsml.formats.files import LATEX_SUFFIXES
from symsml.formats.sources import Source
from symsml.formats.tokens import Token, Tokens, origin, render, tokenize
from symsml.proofreading.findings import Change, Edit, Fix, Judgement


def fixes(step: Step, judgement: Judgement) -> tuple[Fix, ...]:
    source = step.passage.formula.source
    found = []
    edits = [_edit(step.sides[change.side], change, source) for change in judgement.changes]
    is_borrowed = any(change.side == 0 for change in judgement.changes) and step.sides[0].source is not source
    if edits and not is_borrowed:
        found.append(Fix(judgement.repair_title, tuple(edits)))
    if judgement.needs:
        found.append(Fix(f"add the given {judgement.needs}", (comment_before(step, f"given {judgement.needs}"),)))
    return tuple(found)


def comment_before(step: Step, command: str) -> Edit:
    """A comment to symsml on a line of its own, before the step's formula or, in Markdown, its paragraph."""
    source, start = step.passage.formula.source, step.passage.formula.start
    if source.is_loose_latex or source.path.lower().endswith(LATEX_SUFFIXES):
        start = source.text.rfind("\n", 0, start) + 1
        return Edit(source, start, start, f"% symsml: {command}\n")
    start = source.text.rfind("\n\n", 0, start) + 1
    start += source.text.startswith("\n", start)
    while source.text.startswith("#", start) and "\n" in source.text[start : step.passage.formula.start]:
        start = source.text.index("\n", start) + 1  # A given before a heading would end there.
    indent = "".join(takewhile(" \t>".__contains__, source.text[start:]))
    return Edit(source, start, start, f"{indent}<!-- symsml: {command} -->\n")


def _edit(side: Side, change: Change, source: Source) -> Edit:
    """Only the tokens that differ are rewritten, so that the author's macros stay wherever they can."""
    first, last = (side.tokens.index(origin(side.tokens, offset)) for offset in (change.start, change.end - 1))
    old = [token for token in side.tokens[first : last + 1] if token.text != " "]
    new = [token for token in tokenize(change.text) if token.text != " "]
    before = _shared(old, new)
    after = _shared(old[before:][::-1], new[before:][::-1])
    removed, added = old[before : len(old) - after], new[before : len(new) - after]
    text = change.text[added[0].start : added[-1].end] if added else ""
    neighbour = old[before - 1] if before else old[0]
    start = removed[0].start if removed else neighbour.end if before else neighbour.start
    end = max(token.end for token in removed) if removed else start
    touched = [*removed, *old[max(0, before - 1) : before], *old[len(old) - after :][:1]]
    if any(token.depth for token in removed) or (len(touched) > 1 and all(token.depth for token in touched)):
        return _whole_calls(side.tokens, first, last, change.text, source)
    if text[:1].isalpha() and source.text[:start].rpartition("\\")[2].isalpha():
        text = f" {text}"
    would_join = text[-1:].isalpha() and source.text[end : end + 1].isalpha()
    return Edit(source, start, end, text + " " if would_join else text)


def _shared(old: list[Token], new: list[Token]) -> int:
    return sum(1 for _ in takewhile(lambda pair: pair[0].text == pair[1].text, zip(old, new, strict=False)))


def _whole_calls(tokens: Tokens, first: int, last: int, text: str, source: Source) -> Edit:
    """The change lies in what a macro supplies, so that macro's call is written out."""
    start, end = min(t.start for t in tokens[first : last + 1]), max(t.end for t in tokens[first : last + 1])
    for call in _calls(tokens):
        if call[0] < end and start < call[1]:
            start, end = min(start, call[0]), max(end, call[1])
    inside = [place for place, token in enumerate(tokens) if start <= token.start < end]
    before, after = render(tokens[inside[0] : first]), render(tokens[last + 1 : inside[-1] + 1])
    return Edit(source, start, end, " ".join(filter(None, (before, text, after))))


def _calls(tokens: Tokens) -> Iterator[tuple[int, int]]:
    return ((token.start, token.end) for token in tokens if token.depth)
