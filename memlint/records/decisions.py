"""Decisions that people made about memories: `.memlint/decisions/`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime
from types import MappingProxyType
from typing import Any, Literal, NamedTuple

from memlint.dates import parse_time
from memlint.git.trees import ObjectTree
from memlint.records.format import encode_record, read_records

FOLDER = ".memlint/decisions"
ARCHIVE, _ARCHIVED = ".memlint/archive/", ".archived"
DecisionKind = Literal["accept", "verify", "pin", "unpin", "snooze", "archive"]


class IndexLine(NamedTuple):
    number: int
    text: str


class Decision(NamedTuple):
    kind: DecisionKind
    time: datetime
    paths: Mapping[str, str]
    """Each memory, with a hash of its words that finds it again if a squash hides a rename."""
    reason: str = ""
    until: date | None = None
    index_lines: Mapping[str, Sequence[IndexLine]] = MappingProxyType({})
    """For `archive`: the entries taken out of the index, by memory."""
    findings: Sequence[str] = ()
    """For `accept`: the fingerprints of the findings of plugins' loss rules that it clears."""
    file: str = ""

    def encode(self) -> tuple[str, bytes]:
        fields = {
            "kind": self.kind,
            "time": self.time.isoformat().replace("+00:00", "Z"),
            "reason": self.reason,
            "until": self.until and self.until.isoformat(),
            "paths": dict(sorted(self.paths.items())),
            "index_lines": self.index_lines,
            "findings": sorted(self.findings),
        }
        return encode_record(FOLDER, self.kind, self.time, {key: value for key, value in fields.items() if value})


def read_decisions(tree: ObjectTree, *, is_lenient: bool = False, is_nested: bool = False) -> list[Decision]:
    """Oldest first. Outside git, each subfolder that was checked on its own has decisions of its own."""
    roots = {path.partition(f"{FOLDER}/")[0] for path in tree.paths if f"{FOLDER}/" in path} if is_nested else {""}
    decisions = [
        decision._replace(paths={root + path: digest for path, digest in decision.paths.items()})
        for root in roots
        for decision in read_records(tree, root + FOLDER, _parse, is_lenient=is_lenient)
    ]
    return sorted(decisions, key=lambda decision: decision.time)


def _parse(file: str, fields: dict[str, Any]) -> Decision:
    return Decision(
        kind=fields["kind"],
        time=parse_time(fields["time"]),
        paths={path: str(digest) for path, digest in fields["paths"].items()},
        reason=str(fields.get("reason", "")),
        until=date.fromisoformat(fields["until"]) if fields["kind"] == "snooze" else None,
        index_lines={
            path: [IndexLine(int(number), str(text)) for number, text in lines]
            for path, lines in fields.get("index_lines", {}).items()
        },
        findings=list(map(str, fields.get("findings", ()))),
        file=file,
    )


def archived_copy(path: str) -> str:
    """Where an archived memory is kept. The ending stops any agent loading it."""
    return f"{ARCHIVE}{path}{_ARCHIVED}"


def archived_paths(paths: Iterable[str]) -> set[str]:
    copies = (path for path in paths if path.startswith(ARCHIVE) and path.endswith(_ARCHIVED))
    return {path[len(ARCHIVE) : -len(_ARCHIVED)] for path in copies}
