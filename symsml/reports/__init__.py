"""Presentation alone: each module writes a `Report` in one format."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from symsml.proofreading.findings import Report
    from symsml.reports.attention import Attention

# The module that holds `report_FORMAT`. Only the one that is asked for is imported.
FORMATS = {
    "text": "text_report",
    "concise": "text_report",
    "json": "json_report",
    "html": "html_report",
    "github": "github_report",
    "sarif": "sarif_report",
}


def written(report: Report, attention: Attention, form: str) -> str:
    writer = getattr(import_module(f"symsml.reports.{FORMATS[form]}"), f"report_{form}")
    return str(writer(report, attention))
