"""The format for programs. Its keys are kept for good."""

from __future__ import annotations

import json

from memlint import Report, Result, iso_time

SCHEMA = 1


def dump(document: object) -> str:
    return json.dumps(document, indent=2) + "\n"


def finding_fields(finding: Result) -> dict[str, object]:
    return {
        "rule": finding.rule,
        "level": finding.level,
        "path": finding.path,
        "line": finding.line,
        "column": finding.column,
        "end_column": finding.end_column,
        "message": finding.message,
        "text": finding.source,
        "remedy": finding.own_remedy,
        "fix": "safe" if finding.fix else "unsafe" if finding.unsafe_fix else None,
        "cause": finding.cause,
        "existing": bool(finding.existing),
        "data": finding.data,
    }


def render(report: Report) -> str:
    return dump(
        {
            "schema": SCHEMA,
            "now": iso_time(report.now),
            "base": report.base,
            "scope": report.scope,
            "stores": [{"path": s.path, "layout": s.layout, "count": s.files} for s in report.stores],
            "findings": list(map(finding_fields, report.findings)),
            "deleted": report.deleted,
            "skipped": [{"rule": skip.rule, "reason": skip.reason} for skip in report.skipped],
            "crashed": [{"rule": crash.rule, "path": crash.path} for crash in report.crashes],
            "notices": report.notices,
            "summary": report.summary,
        }
    )
