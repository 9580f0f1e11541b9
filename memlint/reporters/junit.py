"""JUnit XML: a test case for each `path::rule`."""

from __future__ import annotations

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from memlint import Report, Result, printable


def render(report: Report) -> str:
    root = Element("testsuites")
    suite = SubElement(root, "testsuite", name="memlint", time=f"{report.seconds:.3f}")
    for check in report.checks():
        case = SubElement(suite, "testcase", classname=printable(check.path), name=printable(check.rule))
        failures = list(filter(report.fails, check.findings))
        if check.crash:
            lines = map(printable, check.crash.split("\n"))
            SubElement(case, "error", message="the rule crashed").text = "\n".join(lines)
        elif failures:
            SubElement(case, "failure", message=printable(failures[0].fact)).text = _listing(failures)
        elif check.skip:
            SubElement(case, "skipped", message=printable(check.skip))
        if others := [finding for finding in check.findings if not report.fails(finding)]:
            SubElement(case, "system-out").text = _listing(others)
    suite.set("tests", str(len(suite)))
    for attribute, tag in (("failures", "failure"), ("errors", "error"), ("skipped", "skipped")):
        suite.set(attribute, str(len(suite.findall(f"testcase/{tag}"))))
    indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(root, "us-ascii").decode()}\n'


def _listing(findings: list[Result]) -> str:
    return "\n".join(printable(str(finding)) for finding in findings)
