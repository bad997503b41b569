"""Notes on documents that have formulas but no step, so that "nothing wrong" is not taken for "all checked"."""

from symsml.formats.elements import Element, Formula, Notice
from symsml.proofreading.findings import Report


class SteplessDocuments:
    def __init__(self) -> None:
        # For each document: the files that hold its formulas, how many these are, and whether one is displayed.
        self._documents: list[tuple[list[str], int, bool]] = []

    def watch(self, elements: list[Element]) -> list[Element]:
        """Count a document's formulas on its way to being checked. One that only defines macros is none."""
        formulas = [e for e in elements if isinstance(e, Formula) and any(token.text.strip() for token in e.tokens)]
        if formulas:
            paths = list(dict.fromkeys(formula.source.path for formula in formulas))
            self._documents.append((paths, len(formulas), any(formula.display for formula in formulas)))
        return elements

    def notes(self, report: Report) -> list[Notice]:
        """A page that only names symbols in its sentences gets no note, unless the whole run has no step."""
        checked = {finding.step.source.path for finding in report.findings}
        return [
            Notice(paths[0], f"no step, such as a = b, was found in {_formulas(count)}", note=True)
            for paths, count, displayed in self._documents
            if checked.isdisjoint(paths) and (displayed or not checked)
        ]


def _formulas(count: int) -> str:
    return "its formula" if count == 1 else f"its {count:,} formulas"
