"""A claim's givens in words, as givens that the readers know and the words that those leave out."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from symsml.errors import ReadError
from symsml.names.ranges import is_dots
from symsml.names.sentences import caution
from symsml.names.sentences.grammar import Sentence, Unknown, sentences, subjects_of
from symsml.names.sentences.notation import Respelling, convention
from symsml.names.sentences.pieces import SLOT, Piece
from symsml.names.sentences.setting import Setting
from symsml.names.sentences.statements import said_by
from symsml.syntax.tree import Syntax


@dataclass(frozen=True)
class Worded:
    """A given that the readers can't take as it is, and the `error` that they raise."""

    source: str
    pieces: Sequence[Piece]
    error: ReadError


@dataclass
class Restated:
    """A proof from the `givens` is valid. A counterexample must meet the `usual` ones too, and none may be `unused`."""

    claim: Syntax
    givens: list[Syntax]
    usual: list[Syntax] = field(default_factory=list)
    unused: list[str] = field(default_factory=list)
    names_a_law: bool = False


def restated(claim: Syntax, read: Sequence[Syntax], worded: Sequence[Worded], is_about_laws: bool) -> Restated:
    """`read` are the other givens. It raises `ReadError` or `Undecided` for words that can't be left out."""
    found = Restated(claim, list(read))
    respellings: list[Respelling] = []
    described = []
    for given in map(_without_restatement, worded):
        if meant := convention(given.pieces, Setting(claim, read, is_about_laws)):
            respellings += filter(None, [meant.respell])
            found.givens += meant.says
            found.unused += [given.source] if meant.is_partial else []
        else:
            described.append(given)
    openings = [tree for given in described if (tree := _opening(given)) and subjects_of(tree)[1]]
    setting = Setting(claim, [*found.givens, *openings], is_about_laws)
    # One sentence may say what another needs, such as that its subject is random. So they are read twice.
    drafts = [said_by(_certain(each), setting) for given in described for each in _sentences(given, setting)]
    setting = Setting(claim, [*found.givens, *[each for said in drafts for each in said.givens]], is_about_laws)
    parsed = [(given, sentence) for given in described for sentence in _sentences(given, setting)]
    for given, sentence in parsed:
        sentence.unknown = [each for each in sentence.unknown if not caution.only_names(sentence, each)]
        said = said_by(_certain(sentence), setting)
        found.givens += said.givens
        found.usual += said.usual
        found.unused += [words.replace(SLOT, "…") for words in said.unused]
        found.unused += [_quoted(unknown) for unknown in sentence.unknown]
        found.names_a_law |= "law" in sentence.kinds
        if not (sentence.statement or sentence.phrases or sentence.unknown):
            raise given.error
    setting = Setting(claim, found.givens, is_about_laws)
    for given, sentence in parsed:
        _refuse_doubtful(given, sentence, setting)
    for respell in respellings:
        found.claim, found.givens = respell(found.claim), list(map(respell, found.givens))
    return found


def _without_restatement(given: Worded) -> Worded:
    """After the name of an operator, words in brackets only explain it: "the nuclear norm (sum of singular values)"."""
    texts = [piece.text for piece in given.pieces]
    if "(" not in texts or texts[-1] != ")":
        return given
    start = texts.index("(")
    is_restatement = start > 1 and caution.restates(texts[start - 1], texts[start + 1 : -1])
    return replace(given, pieces=given.pieces[:start]) if is_restatement else given


def _opening(given: Worded) -> Syntax | None:
    return next((piece.tree for piece in given.pieces if piece.text == SLOT), None)


def _sentences(given: Worded, setting: Setting) -> list[Sentence]:
    found = sentences(given.pieces, setting)
    if not found:
        raise given.error
    # What follows unknown words may be a part of what they say, and no given.
    for unknown in (each for sentence in found[:-1] for each in sentence.unknown if not caution.stands_alone(each)):
        problem = f"the words {_quoted(unknown)!r} are not understood: write what follows them as a given of its own"
        raise ReadError(problem, given.source, unknown.span)
    return found


def _certain(sentence: Sentence) -> Sentence:
    """The sentence without what its unknown words may take back. That a symbol is random only makes a claim harder."""
    if all(map(caution.stands_alone, sentence.unknown)):
        return sentence
    kept = [
        phrase if phrase.entry.kind == "law" else phrase._replace(entry=phrase.entry._replace(law=""))
        for phrase in sentence.phrases
        if phrase.entry.kind in ("range", "law") or (phrase.entry.words == "random" and not phrase.entry.says)
    ]
    return replace(sentence, phrases=kept, asides=[])


def _quoted(unknown: Unknown) -> str:
    return " ".join(piece.written or piece.text for piece in unknown.pieces)


def _refuse_doubtful(given: Worded, sentence: Sentence, setting: Setting) -> None:
    for unknown in sentence.unknown:
        if typo := caution.misspelling(unknown):
            raise ReadError(f"expected a property such as {typo[1]}, not {typo[0]!r}", given.source, unknown.span)
        if reason := caution.objection(sentence, unknown, setting):
            problem = f"the words {_quoted(unknown)!r} are not understood, and can't be left out: {reason}"
            raise ReadError(problem, given.source, unknown.span)
    for subject in sentence.subjects:
        if not is_dots(subject) and setting.is_used(subject):
            caution.refuse_defaults(sentence, subject, setting)
