"""Pairs each equation that a theorem states with the side at which its proof ends."""

import re
from enum import Enum, auto

from symsml.documents.passages import Passage
from symsml.documents.prose import Purpose
from symsml.documents.questions import Question, Task

_MAX_GOALS = 12
_LANDMARK = (
    r"(?P<PREMISES>(?:^|\n)\W*(?:Theorem|Lemma|Proposition|Corollary)\b[^\n]{0,40}?[:.*]"
    r"|\\begin\{(?:theorem|lemma|proposition|corollary))"
    r"|(?P<CONCLUSION>\b[Tt]hen\b)"
    r"|(?P<PROOF>\bProof\b|\\begin\{proof|\\end\{(?:theorem|lemma|proposition|corollary))"
)


class _Part(Enum):
    PREMISES = auto()
    CONCLUSION = auto()
    PROOF = auto()


class Theorem:
    """Follows the planner, which appends to `tasks`. A goal is known by its left side."""

    def __init__(self, tasks: list[Task]) -> None:
        self.tasks = tasks
        self.part = _Part.PROOF
        self.goals: dict[str, int] = {}
        self.ends: dict[str, tuple[int, Question]] = {}
        self.after = ""

    def read(self, passage: Passage) -> None:
        words = passage.before if self.after == passage.before else f"{self.after}\n{passage.before}"
        self.after = passage.after
        for landmark in re.finditer(_LANDMARK, words):
            part = _Part[str(landmark.lastgroup)]
            if part is _Part.PREMISES:
                self.close()
            if part is not _Part.CONCLUSION or self.part is _Part.PREMISES:
                self.part = part

    def concludes(self, aim: Purpose) -> bool:
        """Whether a display with this purpose is what the theorem claims."""
        is_claimed = self.part is _Part.CONCLUSION and aim is not Purpose.STIPULATION
        return is_claimed or (self.part is _Part.PREMISES and aim is Purpose.GOAL)

    def state(self, head: str) -> None:
        """The last task ends a goal."""
        if len(self.goals) < _MAX_GOALS:
            self.goals[head] = len(self.tasks) - 1

    def stated(self, head: str) -> str:
        """The right side of the goal, if it is now being proved."""
        return self.tasks[self.goals[head]].step.right if head in self.goals and self.part is _Part.PROOF else ""

    def reach(self, head: str, comparison: Question) -> None:
        self.ends[head] = len(self.tasks), comparison

    def close(self) -> None:
        for head, (end, comparison) in self.ends.items():
            start = self.goals[head]
            proof = [task.work for task in self.tasks[start + 1 : end] if isinstance(task.work, Question)]
            self.tasks[start] = self.tasks[start]._replace(proof=(*proof, comparison))
        self.part = _Part.PROOF
        self.goals.clear()
        self.ends.clear()
