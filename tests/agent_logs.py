"""The logs that agents leave, with invented content, and the calls that Claude Code makes to its hook."""

import hashlib
import io
import itertools
import json
import re
import sqlite3
import sys
from contextlib import closing
from datetime import timedelta

from support import NOW, STORE, ago, memlint, note

DEPLOY, STYLE = f"{STORE}/deploy.md", f"{STORE}/style.md"
TWO_MEMORIES = {DEPLOY: note("deploy", type="project"), STYLE: note("style", type="project")}
_numbers = itertools.count()


def jsonl(records):
    return "".join(json.dumps(record, separators=(",", ":")) + "\n" for record in records)


def plain_log(*events, covering=()):
    """Events are (path, days ago) or (path, days ago, event). `covering` stretches the log to those days."""
    events = [*events, *((f"{STORE}/other.md", days) for days in covering)]
    return jsonl(
        dict(zip(("path", "time", "event"), (path, ago(days), *rest), strict=False)) for path, days, *rest in events
    )


def counts(repo, *args):
    """Each recalled memory's count."""
    return {path: row["recall_count"] for path, row in repo.status(*args).items() if row["recall_count"]}


def covered_days(repo, *args):
    return repo.run("status", "--format", "json", *args).json["covered_days"]


def ledger_text(root):
    return "".join(file.read_text() for file in sorted(root.glob(".memlint/usage/*")))


class Transcript:
    """One conversation with Claude Code."""

    def __init__(self, cwd, days_ago=1):
        self.cwd, self.session, self.records = str(cwd), f"session-{next(_numbers)}", []
        self.time = NOW - timedelta(days=days_ago)

    def wait(self, **span):
        self.time += timedelta(**span)
        return self

    def add(self, kind, **fields):
        stamp = self.wait(seconds=1).time.isoformat(timespec="milliseconds").replace("+00:00", "Z")
        self.records.append({"cwd": self.cwd, "sessionId": self.session, "type": kind, **fields, "timestamp": stamp})
        return self

    def say(self, text="a private prompt"):
        return self.add("user", message={"role": "user", "content": text})

    def call(self, tool, *, fails=False, call_id=None, **arguments):
        call_id = call_id or f"toolu_{next(_numbers)}"
        self.add(
            "assistant", message={"content": [{"type": "tool_use", "id": call_id, "name": tool, "input": arguments}]}
        )
        result = {"type": "tool_result", "tool_use_id": call_id, "is_error": fails, "content": "private text"}
        return self.add("user", message={"content": [result]})

    def read(self, *paths, **options):
        for path in paths:
            self.call("Read", file_path=f"{self.cwd}/{path}", **options)
        return self

    def save(self, file):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(jsonl(self.records))
        return file

    def save_in(self, home, name=""):
        """Where Claude Code would."""
        return self.save(claude_folder(home, self.cwd) / (name or f"{self.session}.jsonl"))


def claude_folder(home, cwd):
    return home / ".claude/projects" / re.sub(r"[^A-Za-z0-9]", "-", str(cwd))


def tool_call(cwd, tool, call_id=None, **arguments):
    call = {"session_id": "s1", "cwd": str(cwd), "hook_event_name": "PostToolUse", "tool_name": tool}
    return call | {"tool_input": arguments, "tool_use_id": call_id or f"toolu_{next(_numbers)}"}


def run_hook(call, cwd, days_ago=0):
    data = call if isinstance(call, bytes) else json.dumps(call).encode()
    keyboard, sys.stdin = sys.stdin, io.TextIOWrapper(io.BytesIO(data))
    try:
        return memlint("hook", "--now", ago(days_ago), cwd=cwd)
    finally:
        sys.stdin = keyboard


def hook_note(call, days_ago=0):
    """What the agent is told."""
    outcome = run_hook(call, call["cwd"], days_ago)
    assert (outcome.code, outcome.err) == (0, "")
    if not outcome.out:
        return ""
    assert outcome.json["hookSpecificOutput"]["hookEventName"] == call["hook_event_name"]
    return outcome.json["hookSpecificOutput"]["additionalContext"]


def agent_reads(cwd, path, days_ago=0, call_id=None):
    return hook_note(tool_call(cwd, "Read", call_id, file_path=str(cwd / path)), days_ago)


def agent_starts(cwd, days_ago=0, source="startup"):
    return hook_note(
        {"session_id": "s1", "cwd": str(cwd), "hook_event_name": "SessionStart", "source": source}, days_ago
    )


def database(file, schema, **tables):
    file.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(file)) as connection, connection:
        connection.executescript(schema)
        for table, rows in tables.items():
            for row in rows:
                connection.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", row)
    return file


def clawmem_vault(file, showings, texts=None, extra=""):
    """Showings are (`collection/path`, days ago, was cited); those of one day share a turn."""
    names = list(dict.fromkeys(name for name, *_ in showings))
    digests = {name: hashlib.sha256(text.encode()).hexdigest() for name, text in (texts or {}).items()}
    return database(
        file,
        f"""PRAGMA journal_mode = WAL;
        CREATE TABLE documents (id INTEGER PRIMARY KEY, collection, path, content_hash);
        CREATE TABLE recall_events (id INTEGER PRIMARY KEY, doc_id, query_hash, session_id, usage_id, surfaced_at,
            was_referenced); {extra}""",
        documents=[(number, *name.split("/", 1), digests.get(name)) for number, name in enumerate(names)],
        recall_events=[
            (None, names.index(name), f"query-{days}", "s1", days, ago(days), is_cited)
            for name, days, is_cited in showings
        ],
    )


def openclaw_search(query, days_ago, *paths, kind="recorded"):
    results = [{"path": path, "startLine": line, "endLine": line + 5, "score": 0.7} for line, path in enumerate(paths)]
    return {"type": f"memory.recall.{kind}", "timestamp": ago(days_ago), "query": query, "results": results}
