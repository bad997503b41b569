"""Which steps fail a run, and which are shown."""

from symsml.proofreading.findings import Finding, Report, Status
from symsml.terms.base import ValueRecord

_ALARMS = (Status.REFUTED, Status.SUSPECT, Status.CONDITIONAL)


class Attention(ValueRecord):
    strict: bool = False
    everything: bool = False

    def fails(self, status: Status) -> bool:
        return status not in (Status.PROVED, Status.ASSUMED) if self.strict else status is Status.REFUTED

    def needs(self, finding: Finding) -> bool:
        """A step that fails, or a formula so broken that its steps could not even be counted."""
        status = finding.judgement.status
        return status in _ALARMS or not finding.step.relation or self.fails(status)

    def shown(self, report: Report) -> list[Finding]:
        return [finding for finding in report.findings if self.everything or self.needs(finding)]

    def level(self, finding: Finding) -> str:
        """`error`, `warning` or `note`."""
        return "error" if self.fails(finding.judgement.status) else "warning" if self.needs(finding) else "note"

    def passes(self, report: Report) -> bool:
        failed = any(self.fails(finding.judgement.status) for finding in report.findings)
        return not failed and not any(notice.fatal or (self.strict and not notice.note) for notice in report.notices)
