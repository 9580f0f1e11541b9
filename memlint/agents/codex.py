"""Codex: its `AGENTS.md` files, its folder of memories, and its rollouts, which are its transcripts."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import date
from itertools import accumulate
from pathlib import Path
from urllib.parse import unquote

from memlint import (
    Agent,
    InstructionFile,
    LoadLimit,
    LogFile,
    Project,
    Store,
    Tree,
    Unread,
    UsageEvent,
    UsageLog,
    UsageReader,
)
from memlint.agents.serena import Serena
from memlint.agents.support.instructions import files_named
from memlint.agents.support.layouts import PROJECT_DOCS, folders_holding, folders_named, inside, memories_in
from memlint.agents.support.logs import byte_lines, head_text
from memlint.agents.support.settings import AgentSettings
from memlint.agents.support.shell import files_in_command
from memlint.agents.support.writes import denial, patch
from memlint.engine.agent import WasHeld
from memlint.engine.agent_hook import HookFormat
from memlint.engine.discovery import is_mostly_markdown
from memlint.engine.limits import size_in
from memlint.engine.usage import BadRecords, Record, as_record, from_folder, json_value, logged_time, records_in
from memlint.model import INDEX, is_markdown, path_in_store
from memlint.patterns import regex

_SUMMARY, _RAW, _ROLLOUT_SUMMARIES = "memory_summary.md", "raw_memories.md", "rollout_summaries/"
_REBUILT = (_SUMMARY, _RAW, "phase2_workspace_diff.md", _ROLLOUT_SUMMARIES)
_NO_MEMORY = regex(r"skills/|extensions/[^/]+/instructions\.md")
_OVERRIDE = "AGENTS.override.md"
_CONFIG, _LIMIT_KEY = ".codex/config.toml", "project_doc_max_bytes"
_SUMMARY_BYTES, _INSTRUCTION_BYTES = 10_000, 32_768

_MEMORY_ROOT = "~/.codex/memories"
_SIGNS = regex(r'"type": ?"(?:session_meta|response_item|event_msg|turn_context)"|"payload": ?\{[^{}]*"originator"')
_MATTERS = regex(rb'\.(?:md|MD|markdown)|"session_meta"|"turn_context"|_memory"|_call_output"')
_FAILED = regex(r'(?:exited with code|Exit code:|"exit_code\\?":) ?-?[1-9]')
_PATCHED = regex(r"^\*\*\* (?:Add|Update|Delete) File: (.+)", re.MULTILINE)
_OUTPUT_HEAD = 200


def _folders(tree: Tree) -> list[str]:
    found = set(folders_named(tree, ".codex/memories/"))
    for folder in (*folders_holding(tree, _SUMMARY), *folders_holding(tree, _RAW)):
        signs = sum(inside(folder, name) in tree for name in (_SUMMARY, _RAW, INDEX))
        if signs + bool(tree.markdown(inside(folder, _ROLLOUT_SUMMARIES[:-1]))) > 1:
            found.add(folder)
    return sorted(found)


def _store(tree: Tree, folder: str) -> Store:
    names = {path: path_in_store(path, folder) for path in memories_in(tree, folder)}
    files = [p for p, name in names.items() if not _NO_MEMORY.match(name) and name.lower() not in PROJECT_DOCS]
    if folder == "." and not is_mostly_markdown(tree):
        files = [path for path in files if path.startswith((INDEX, "extensions/", *_REBUILT))]
    handbook = {inside(folder, INDEX)}
    rewritten = {path for path in files if names[path].startswith(_REBUILT) or "/resources/" in names[path]}
    return Store(
        folder,
        "codex",
        files,
        always_loaded={inside(folder, _SUMMARY)},
        durable=handbook | rewritten,
        rewritten=rewritten,
    )


def _loaded_in(tree: Tree, folder: str) -> str | None:
    return next((path for name in (_OVERRIDE, "AGENTS.md") if (path := inside(folder, name)) in tree), None)


def _instruction_limit(tree: Tree, path: str) -> LoadLimit:
    """The files from the root down to the working folder share one limit."""
    above = [".", *accumulate(path.split("/")[:-1], posixpath.join)][:-1]
    spent = sum(size_in("bytes", tree.text(file)) for folder in above if (file := _loaded_in(tree, folder)))
    most = AgentSettings(tree, _CONFIG).limit(_LIMIT_KEY) or _INSTRUCTION_BYTES
    # Where the files above take it all, theirs is the one finding.
    return LoadLimit("Codex", most, unit="bytes", counts="all", shared=most, spent=spent if spent < most else 0)


def _worked_in(rollout: Path, checkouts: Sequence[Path]) -> bool:
    with suppress(OSError, ValueError), rollout.open("rb") as stream:
        cwd = as_record(as_record(json_value(stream.readline())).get("payload")).get("cwd")
        return isinstance(cwd, str) and any(map(Path(cwd).is_relative_to, checkouts))
    return False


def _read_rollout(file: LogFile) -> UsageLog:
    events: dict[tuple[str, str, str], UsageEvent] = {}
    days: set[date] = set()
    failed: set[str] = set()
    bad, session, cwd, same_day = BadRecords(), "", "", b"\0"
    for number, line in enumerate(byte_lines(file), 1):
        if line.isspace() or (line.startswith(same_day) and line.endswith(b"}\n") and not _MATTERS.search(line)):
            continue
        try:
            record = as_record(json_value(line))
            time, payload = logged_time(record.get("timestamp")), as_record(record.get("payload"))
        except ValueError as error:
            bad.add(number, error)
            continue
        days.add(time.date())
        same_day = f'{{"timestamp":"{time.date()}T'.encode()
        if record.get("type") == "session_meta":
            if "memory_consolidation" in str(payload.get("source")):
                return UsageLog(agent_days=set())  # Codex reads every memory to rewrite them, which is no recall
            session = session or str(payload.get("id") or "")
        if record.get("type") in ("session_meta", "turn_context"):
            cwd = str(payload.get("cwd") or cwd)
        item = _fields(payload.get("item")) or payload
        call = str(item.get("call_id") or item.get("id") or f"{session} {time}")
        if item.get("status") in ("failed", "declined") or _has_failed(item.get("output")):
            failed.add(call)
        for path, kind in _touched(item, cwd):
            event = UsageEvent(path, time, "edit" if kind == "edit" else "read", call, session)
            events.setdefault((call, path, kind), event)
        for entry in records_in(_fields(item.get("memory_citation")).get("entries")):
            path, turn = from_folder(_MEMORY_ROOT, str(entry.get("path"))), f"{session} {time}"
            events.setdefault((turn, path, "cited"), UsageEvent(path, time, "cited", turn, session, turn=turn))
    return bad.reported_in(UsageLog([event for event in events.values() if event.id not in failed], agent_days=days))


def _fields(value: object) -> Record:
    """An object, which Codex may have written as JSON within a string."""
    with suppress(ValueError):
        return as_record(json_value(value) if isinstance(value, str) else value)
    return {}


def _has_failed(output: object) -> bool:
    """The status stands before what the command printed, or in older versions in JSON around it."""
    text = output if isinstance(output, str) else ""
    if text.startswith("{"):
        return bool(_fields(_fields(text).get("metadata")).get("exit_code"))
    return bool(_FAILED.search(text[:_OUTPUT_HEAD].partition("Output:")[0]))


def _touched(item: Record, cwd: str) -> Iterator[tuple[str, str]]:
    """A command is logged as the model's call, as what then ran, or as both under one id."""
    tool, arguments = str(item.get("name")), _fields(item.get("arguments") or item.get("action")) or item
    if tool == "read" and item.get("namespace") == "memories":
        yield from_folder(_MEMORY_ROOT, str(arguments.get("path"))), "read"
    yield from Serena().touched_files(str(item.get("tool") or tool), arguments, cwd)
    command = arguments.get("cmd") or arguments.get("command") or ""
    if isinstance(command, list):
        command = command[-1] if command[-2:-1] in (["-lc"], ["-c"]) else " ".join(map(str, command))
    folder = str(arguments.get("workdir") or arguments.get("cwd") or "")
    folder = unquote(folder.removeprefix("file://")) if folder.startswith("file://") else from_folder(cwd, folder)
    patched = _PATCHED.findall(str(item.get("input") or "")) if tool == "apply_patch" else _fields(item.get("changes"))
    for path, kind in (*files_in_command(str(command)), *((path, "edit") for path in patched)):
        if is_markdown(path):
            yield (from_folder(folder.rstrip("/"), path), kind)


class Codex(Agent):
    name, layout, rank = "Codex", "codex", 15
    store_folders = (".codex/memories",)
    settings_folder, serves_every_project = ".codex", True
    usage_readers = (UsageReader("codex", lambda file: bool(_SIGNS.search(head_text(file))), _read_rollout),)
    hook = HookFormat(
        key="codex",
        settings=".codex/hooks.json",
        before="PreToolUse",
        after=("PostToolUse",),
        writers={"apply_patch": patch},
        shells=("Bash",),
        refusal=denial,
        to_do="Codex runs a hook only once you trust both it and the project, and says nothing until then",
    )

    def stores(self, tree: Tree) -> Iterator[Store]:
        return (_store(tree, folder) for folder in _folders(tree))

    def load_limits(self, store: Store, tree: Tree) -> Mapping[str, LoadLimit]:
        limit = LoadLimit(self.name, _SUMMARY_BYTES, unit="bytes", head=0.5, tail=0.5)
        return dict.fromkeys(store.always_loaded, limit)

    def instruction_files(self, tree: Tree) -> Iterator[InstructionFile]:
        for path in (*files_named(tree, _OVERRIDE), *files_named(tree, "AGENTS.md")):
            is_loaded = path == _loaded_in(tree, posixpath.dirname(path) or ".")
            limit = _instruction_limit(tree, path) if is_loaded else None
            yield InstructionFile(path, is_loaded and "/" not in path, limit=limit)

    def notices(self, tree: Tree, stores: Sequence[Store]) -> Iterator[str]:
        return AgentSettings(tree, _CONFIG).notices(_LIMIT_KEY)

    def unread(self, tree: Tree, stores: Sequence[Store], was_held: WasHeld) -> Iterator[Unread]:
        for override in files_named(tree, _OVERRIDE):
            hidden = posixpath.join(posixpath.dirname(override), "AGENTS.md")
            if hidden in tree:
                yield Unread(
                    hidden,
                    f"Codex loads {override} in its place",
                    f"delete {override}, or keep it out of git",
                    is_doubtful=bool(tree.text(override).strip()),
                )

    def logs_on_machine(self, project: Project) -> Iterator[Path]:
        """Its memories serve every project, so every conversation speaks for them."""
        home = Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex").expanduser()
        has_its_memories = any(store.layout == self.layout for store in project.stores)
        for folder in ("sessions", "archived_sessions"):
            rollouts = sorted((home / folder).rglob("rollout-*.jsonl"))
            yield from (file for file in rollouts if has_its_memories or _worked_in(file, project.checkouts))

    def logged_name(self, logged: str, store: Store) -> str | None:
        in_home = re.search(r"(?i:codex)[^/]*/memories/(.+)", logged)
        return in_home[1] if in_home else None
