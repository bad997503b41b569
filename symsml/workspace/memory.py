"""Judgements that are kept from one check of a document to the next."""

from collections.abc import Iterable, Sequence

from symsml.proofreading.findings import Judgement
from symsml.proofreading.obligations import Obligation
from symsml.proofreading.run import JudgeAll

# So many that are no longer in the document are kept too, since an edit is often undone.
_SPARE = 1000


class Memory:
    """An obligation holds all that its judgement depends on, so nothing that is kept can go out of date."""

    def __init__(self) -> None:
        self.judged: dict[Obligation, Judgement] = {}
        self._asked: list[Obligation] = []
        self._known = 0

    def recall(self, judge_all: JudgeAll, obligations: Sequence[Obligation]) -> list[Judgement]:
        """The judgements, of which `judge_all` makes only those that are not kept."""
        self.note(obligations)
        new = [each for each in obligations if each not in self.judged]
        self.judged.update(zip(new, judge_all(new) if new else (), strict=True))
        return [self.judged[each] for each in obligations]

    def note(self, obligations: Iterable[Obligation]) -> None:
        """These belong to the document as it now stands."""
        self._asked += obligations

    def end_round(self) -> int:
        """Forget what has gone longest unused, and tell how many judgements were made since the last round."""
        made = len(self.judged) - self._known
        used = {each: self.judged.pop(each) for each in self._asked if each in self.judged}
        for each in list(self.judged)[:-_SPARE]:
            del self.judged[each]
        self.judged.update(used)
        self._asked, self._known = [], len(self.judged)
        return made
