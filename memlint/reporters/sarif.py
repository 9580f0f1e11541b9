"""SARIF 2.1.0, for code scanning."""

from __future__ import annotations

import hashlib
from collections import Counter
from urllib.parse import quote

from memlint import Report, Result, Rule, __version__
from memlint.reporters.json import dump


def render(report: Report) -> str:
    rules = {rule.name: rule for rule in reversed(report.rules)}
    names = sorted(rules)
    seen: Counter[tuple[str, str, str]] = Counter()
    results = []
    for finding in report.findings:
        identity = (finding.rule, finding.path, finding.key)
        seen[identity] += 1
        # No line number or date goes in, so an alert outlives edits around it and the passing of time.
        fingerprint = hashlib.sha256(ascii((identity, seen[identity])).encode()).hexdigest()[:32]
        results.append(_result(finding, names.index(finding.rule), fingerprint, report.base is not None))
    notes = [f"{skip.rule} was skipped: {skip.reason}" for skip in report.skipped]
    run = {
        "tool": {"driver": {"name": "memlint", "version": __version__, "rules": [_rule(rules[n]) for n in names]}},
        "invocations": [
            {
                "executionSuccessful": not report.crashes,
                "toolExecutionNotifications": [{"level": "note", "message": _message(note)} for note in notes],
            }
        ],
        "columnKind": "unicodeCodePoints",
        "results": results,
    }
    return dump({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]})


def _rule(rule: Rule) -> dict[str, object]:
    doc = rule.doc or rule.name
    return {
        "id": rule.name,
        "shortDescription": {"text": doc.split("\n")[0]},
        "help": {"text": doc, "markdown": doc},
        "defaultConfiguration": {"level": rule.level},
    }


def _result(finding: Result, rule_index: int, fingerprint: str, has_base: bool) -> dict[str, object]:
    uri = quote(finding.path, errors="surrogateescape")
    region = {"startLine": finding.line or 1, "startColumn": finding.column, "endColumn": finding.end_column}
    location = {"artifactLocation": {"uri": uri}, "region": {key: value for key, value in region.items() if value}}
    return {
        "ruleId": finding.rule,
        "ruleIndex": rule_index,
        "level": finding.level,
        "message": _message(finding.message),
        "locations": [{"physicalLocation": location}],
        # GitHub reads only primaryLocationLineHash.
        "partialFingerprints": {"memlint/v1": fingerprint, "primaryLocationLineHash": f"{fingerprint[:16]}:1"},
        **({"baselineState": "unchanged" if finding.existing else "new"} if has_base else {}),
    }


def _message(text: str) -> dict[str, str]:
    """In SARIF's plain text, square brackets make a link."""
    return {"text": text.replace("[", "\\[").replace("]", "\\]")}
