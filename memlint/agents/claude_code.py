"""Claude Code: its stores and instruction files, its folder in the user's home, its tool calls and transcripts."""

from __future__ import annotations

import json
import os
import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import date, datetime
from itertools import islice
from pathlib import Path
from typing import Any

from memlint import (
    Agent,
    LoadLimit,
    LogFile,
    Markdown,
    Project,
    Store,
    Tree,
    Unread,
    UsageEvent,
    UsageLog,
    UsageReader,
    WrittenLink,
)
from memlint.agents.plain_log import starts_with_a_plain_record
from memlint.agents.serena import MEMORY_TOOLS, Serena
from memlint.agents.support.instructions import file_imports, files_named, files_under, rule_file, with_imports
from memlint.agents.support.layouts import (
    SAMPLES_A_FOLDER,
    folders_named,
    folders_with_a_main_file,
    has_typed_header,
    inside,
    memories_in,
    meta_of,
    spread,
)
from memlint.agents.support.logs import byte_lines, head_text
from memlint.agents.support.shell import files_in_command
from memlint.agents.support.writes import denial, replacements, whole_file
from memlint.engine.agent import InstructionFile, WasHeld
from memlint.engine.agent_hook import HookFormat
from memlint.engine.instructions import home_of, real_path
from memlint.engine.usage import BadRecords, Record, as_record, from_folder, json_value, logged_time, records_in
from memlint.errors import MemlintError
from memlint.model import INDEX, is_markdown
from memlint.patterns import regex
from memlint.records.snapshots import Snapshots
from memlint.text import decode

_SUBAGENTS = (".claude/agent-memory/", ".claude/agent-memory-local/")
_ENTRY_WITH_A_HOOK = regex(r"^- \[[^\n]{1,300}?\]\([^\s()]++\) [\u2014\u2013-]", re.MULTILINE)
_FOR_ANOTHER = regex(r"\A(?!.*Claude).*\b(?:Codex|Gemini|Jules|OpenCode)\b", re.DOTALL)
_ITS_OWN_SHARE = 0.25
_POINTER_LINES = 20

_FILE_TOOLS = {"Read": "read", "Edit": "edit", "MultiEdit": "edit", "Write": "edit"}
_IMPORT_DEPTH = 4
_INSTRUCTION_LIMIT = LoadLimit("Claude Code", 4 * 2**20, unit="bytes", effect="skipped", counts="all")
_LONGEST_SLUG = 200
_LINES_BEFORE_CWD = 100
_SIGNS = regex(
    r'"(?:parentUuid|leafUuid)":'
    r'|"type": ?"(?:user|assistant|attachment|summary|file-history-snapshot|queue-operation)"'
)
# These are searched for in every line. Starting with a rare character makes that fast.
_FAILURE_OR_SHOWING = regex(rb'_(?:error": ?true|memories")')
_MARKDOWN = regex(rb"\.(?:md|MD|markdown)")


def _store(folder: str, files: Sequence[str]) -> Store:
    index = posixpath.normpath(f"{folder}/{INDEX}")
    return Store(folder, "claude", files, index=index, always_loaded={index}, guarded=(index,))


def _usual_folders(tree: Tree) -> set[str]:
    known = {*folders_named(tree, ".claude/memory/"), *folders_named(tree, ".agents/memory/")}
    for parent in (parent for ending in _SUBAGENTS for parent in folders_named(tree, ending)):
        inner = (path[len(parent) + 1 :] for path in tree.markdown(parent))
        known |= {f"{parent}/{name.split('/')[0]}" for name in inner if "/" in name}
    projects = folders_named(tree, ".claude/projects/")
    folders = folders_named(tree, "memory/") if projects else ()
    return known | {folder for folder in folders if posixpath.dirname(posixpath.dirname(folder)) in projects}


def _shows_claude(tree: Tree, folder: str, files: Sequence[str]) -> bool:
    """Whether a folder in no usual place has its headers or its form of entry, or is the one that its settings name."""
    settings = tree.text(".claude/settings.json")
    return (
        bool(_ENTRY_WITH_A_HOOK.search(tree.text(inside(folder, INDEX))))
        or any(has_typed_header(meta_of(tree, path)) for path in spread(files, 3 * SAMPLES_A_FOLDER))
        or bool(re.search(rf'"autoMemoryDirectory"\s*:\s*"[^"]*/{re.escape(folder)}/?"', settings))
        or bool(re.search(r"(?:^|/)projects/-[^/]+/memory$", folder))
    )


def _hidden_agents_files(tree: Tree) -> Iterator[Unread]:
    loaded = list(_instruction_files(tree))
    real = {real_path(tree, file.path) for file in loaded}
    for path in files_named(tree, "AGENTS.md"):
        home = home_of(path)
        beside = [p for name in ("CLAUDE.md", ".claude/CLAUDE.md") if (p := inside(home, name)) in tree]
        is_a_personas = inside(home, "SOUL.md") in tree  # it instructs an assistant, not whoever works on its files
        if not beside or path != inside(home, "AGENTS.md") or real_path(tree, path) in real or is_a_personas:
            continue
        given = "\n".join(tree.text(file.path) for file in loaded if file.at_start or file.path in beside)
        text = tree.text(path)
        lines = _telling_lines(text)
        is_a_pointer = "CLAUDE.md" in text and len(lines) <= _POINTER_LINES
        if not is_a_pointer and len(lines - _telling_lines(given)) > _ITS_OWN_SHARE * len(lines):
            yield Unread(
                path,
                f"Claude Code does not load it, because {beside[0]} is there and does not import it",
                f"add the line `@{posixpath.relpath(path, posixpath.dirname(beside[0]) or '.')}` to {beside[0]}",
                is_doubtful=_is_kept_apart(text, "\n".join(map(tree.text, beside))),
            )


def _is_kept_apart(agents: str, claude: str) -> bool:
    """One file knows of the other, or each agent has a whole guide of its own."""
    is_whole = len(_telling_lines(claude)) > _POINTER_LINES and 2 * len(claude) > len(agents)
    return is_whole or "CLAUDE.md" in agents or "AGENTS.md" in claude or bool(_FOR_ANOTHER.search(agents, 0, 300))


def _telling_lines(text: str) -> set[str]:
    """Each line's words, but for headings. A copy often differs only in the name of the agent."""
    text = re.sub(r"claude(?:[ .]code|\.ai)?|codex(?:\.ai)?|agents", "", text.lower())
    return {" ".join(re.findall(r"\w+", line)) for line in text.split("\n") if not line.startswith("#")} - {""}


def _unread_stores(tree: Tree, stores: Sequence[Store], was_held: WasHeld) -> Iterator[Unread]:
    """A subagent's store is read only in the project that defines it."""
    subagents = [store.path for store in stores if _SUBAGENTS[0] in store.path]
    defined = {
        str(name).lower()
        for path in (files_under(tree, ".claude/agents") if subagents else ())
        for name in (posixpath.basename(path).removesuffix(".md"), meta_of(tree, path).get("name"))
    }
    has_one_at_root = any(path.startswith(_SUBAGENTS[0]) for path in subagents)
    for path in subagents:
        project, _, name = path.partition(_SUBAGENTS[0])
        if project:
            is_a_project = tree.markdown(f"{project}.claude/agents") or f"{project}.claude/settings.json" in tree
            if (has_one_at_root or name.lower() in defined) and not is_a_project:
                yield Unread(
                    path,
                    f"Claude Code, started at the root, reads {_SUBAGENTS[0]}{name} and not this second store",
                    f"move what is worth keeping to {_SUBAGENTS[0]}{name}, and delete this folder",
                )
        elif name.lower() not in defined and re.fullmatch(r"[\w-]+", name):
            was_defined = was_held([f".claude/agents/**/{name}.md"])
            if was_defined or defined:
                yield Unread(
                    path,
                    f".claude/agents {'no longer defines' if was_defined else 'does not define'} the subagent {name}, "
                    "which alone reads this store",
                    "move what is worth keeping to another store, and `memlint archive` the rest",
                    is_doubtful=not was_defined,  # it may be a user's own, or a plugin's
                )


def _instruction_files(tree: Tree) -> Iterator[InstructionFile]:
    own = [path for name in ("CLAUDE.md", "CLAUDE.local.md") for path in files_named(tree, name)]
    homes = {home_of(path) for path in own}
    if "." not in homes and (own or files_under(tree, ".claude") or ".claude/settings.json" in tree):
        own += [path for path in files_named(tree, "AGENTS.md") if home_of(path) not in homes]
    files = [
        InstructionFile(path, at_start=posixpath.dirname(path) in ("", ".claude"), limit=_INSTRUCTION_LIMIT)
        for path in own
    ]
    files += (rule_file(tree, path, "paths") for path in files_under(tree, ".claude/rules") if path.endswith(".md"))
    return with_imports(tree, files, _IMPORT_DEPTH)


def config_folder() -> Path:
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude").expanduser()


def _slug(project: Path) -> str:
    """The start of the name of a working directory's folder: past the limit, a hash follows."""
    return re.sub(r"[^A-Za-z0-9]", lambda sign: "-" * (1 + (sign[0] > "\uffff")), str(project))[:_LONGEST_SLUG]


def _chosen_slug() -> str:
    """Claude Code heeds it only with a config folder of the user's choice."""
    return os.environ.get("CLAUDE_CODE_PROJECT_DIR_NAME", "") if os.environ.get("CLAUDE_CONFIG_DIR") else ""


def _memory_folder(project: Path) -> Path:
    """`project` is the main working tree, whose memory its worktrees share."""
    local = project / ".claude"
    for file in (local / "settings.local.json", local / "settings.json", config_folder() / "settings.json"):
        moved = read_settings(file).get("autoMemoryDirectory")
        if isinstance(moved, str) and (moved.startswith("~/") or os.path.isabs(moved)):
            return Path(moved).expanduser()
    projects, name = config_folder() / "projects", _chosen_slug() or _slug(project)
    hashed = sorted(projects.glob(f"{name}*/memory")) if len(name) == _LONGEST_SLUG else []
    return hashed[0] if hashed else projects / name / "memory"


def _projects_in(folder: Path) -> dict[Path, Path | None]:
    config = config_folder().resolve()
    if folder not in (config, config / "projects"):
        return {}
    homes = sorted(config.glob("projects/*/"))
    # A folder that was deleted whole may live on in its snapshots.
    kept = (h for h in homes if any((h / "memory").glob("*")) or Snapshots(os.path.realpath(h / "memory")).exists)
    return {home / "memory": _project_of(home) for home in kept}


def _project_of(home: Path) -> Path | None:
    """Transcripts name it, but Claude Code deletes those in time, and then only the folder's name is left."""
    folders = (folder for cwd in map(_first_cwd, home.glob("*.jsonl")) if cwd for folder in (cwd, *cwd.parents))
    named = (folder for folder in folders if _slug(folder) == home.name[:_LONGEST_SLUG] and folder.is_dir())
    return next(named, None) or _folder_with_slug(home.name, Path(home.anchor))


def _folder_with_slug(slug: str, start: Path) -> Path | None:
    with suppress(OSError):
        for folder in sorted(start.iterdir()):
            name = _slug(folder)
            is_on_the_way = f"{slug}-".startswith(f"{name}-") and len(name) < _LONGEST_SLUG and folder.is_dir()
            if is_on_the_way and (found := folder if name == slug else _folder_with_slug(slug, folder)):
                return found
    return None


def _transcripts(checkouts: Sequence[Path], memories: Path) -> Iterator[Path]:
    """Those of conversations held in these folders, or whose memory folder is, or leads, inside `memories`."""
    slugs = [_slug(checkout) for checkout in checkouts]
    for folder in sorted((config_folder() / "projects").glob("*/")):
        keeps_memory_here = Path(os.path.realpath(folder / "memory")).is_relative_to(memories)
        if keeps_memory_here and (folder / "memory").is_dir():
            yield from sorted(folder.rglob("*.jsonl"))
        elif folder.name.startswith(tuple(slugs)) or folder.name == _chosen_slug():
            for file in sorted(folder.rglob("*.jsonl")):
                # A slug cannot tell `app/web` from its neighbour `app-web`; the working directory can.
                cwd = _first_cwd(file)
                is_inside = cwd is not None and any(map(cwd.is_relative_to, checkouts))
                is_a_neighbour = cwd is not None and _slug(cwd) == folder.name
                if is_inside or (folder.name in slugs and not is_a_neighbour):
                    yield file


def _first_cwd(transcript: Path) -> Path | None:
    with suppress(OSError, ValueError), transcript.open("rb") as stream:
        for line in islice(stream, _LINES_BEFORE_CWD):
            if found := re.search(rb'"cwd": ?("(?>(?:[^"\\]|\\.){0,4096})")', line):
                return Path(json.loads(found[1]))
    return None


def read_settings(file: Path) -> dict[str, object]:
    try:
        settings = json.loads(decode(file.read_bytes()).strip() or "{}") if file.is_file() else {}
    except json.JSONDecodeError as error:
        is_comment = error.doc[error.pos :].startswith(("//", "/*"))
        comment = f"line {error.lineno} has a comment, which plain JSON does not; take the comments out for this step"
        raise MemlintError(f"cannot read {file}: {comment if is_comment else error}") from None
    except (OSError, ValueError, RecursionError) as error:
        raise MemlintError(f"cannot read {file}: {error}") from None
    if not isinstance(settings, dict):
        raise MemlintError(f"cannot read {file}: it is not a JSON object")
    return settings


def _touched_files(tool: str, arguments: Mapping[str, Any], cwd: str) -> list[tuple[str, str]]:
    path, command = arguments.get("file_path"), arguments.get("command")
    if tool in _FILE_TOOLS and isinstance(path, str):
        found: Iterable[tuple[str, str]] = [(path, _FILE_TOOLS[tool])]
    else:
        found = files_in_command(command) if tool == "Bash" and isinstance(command, str) else ()
    return list(dict.fromkeys((from_folder(cwd, path), event) for path, event in found if is_markdown(path)))


def _is_transcript(file: LogFile) -> bool:
    return bool(_SIGNS.search(head_text(file))) and not starts_with_a_plain_record(file)


def _read_transcript(file: LogFile) -> UsageLog:
    """Transcripts run to gigabytes, so only the lines that may matter are parsed."""
    events: list[UsageEvent] = []
    days: set[date] = set()
    failed: set[str] = set()
    bad, latest, same_day = BadRecords(), None, b"\0"
    for number, line in enumerate(byte_lines(file), 1):
        is_routine = (
            line.endswith(b"}\n")
            and line.startswith(b"{")
            and (same_day in line or b'"timestamp"' not in line)
            and not (b'"tool_use"' in line and (_MARKDOWN.search(line) or b"_memory" in line))
            and not _FAILURE_OR_SHOWING.search(line)
        )
        if is_routine or line.isspace():
            continue
        try:
            record = as_record(json_value(line))
            if record.get("timestamp") is not None:
                latest = logged_time(record["timestamp"])
                days.add(latest.date())
                same_day = f'"{latest.date()}T'.encode()
            failed.update(str(block.get("tool_use_id")) for block in _blocks(record) if block.get("is_error"))
            events += _events(record, latest) if latest else ()
        except ValueError as error:
            bad.add(number, error)
    return bad.reported_in(UsageLog([event for event in events if event.id not in failed], agent_days=days))


def _blocks(record: Record) -> list[Record]:
    message = record.get("message")
    return records_in(message.get("content")) if isinstance(message, dict) else []


def _events(record: Record, time: datetime) -> Iterator[UsageEvent]:
    session, cwd = str(record.get("sessionId") or ""), str(record.get("cwd") or "")
    for block in _blocks(record):
        tool, arguments = str(block.get("name")), block.get("input")
        if block.get("type") != "tool_use" or not isinstance(arguments, dict):
            continue
        for path, kind in (*_touched_files(tool, arguments, cwd), *Serena().touched_files(tool, arguments, cwd)):
            call = str(block.get("id") or "")
            yield UsageEvent(path, time, "edit" if kind == "edit" else "read", call, session)
    attachment = record.get("attachment")
    if isinstance(attachment, dict) and attachment.get("type") == "relevant_memories":
        showing = str(record.get("uuid") or time)
        for memory in records_in(attachment.get("memories")):
            yield UsageEvent(str(memory.get("path")), time, "surfaced", showing, session, turn=showing)


class ClaudeCode(Agent):
    name, layout, rank = "Claude Code", "claude", 50
    store_folders = (
        ".claude/memory",
        ".agents/memory",
        ".claude/agent-memory",
        ".claude/agent-memory/*",
        ".claude/projects/*/memory",
    )
    lenient_keys = ("paths",)
    usage_readers = (UsageReader("claude-code", _is_transcript, _read_transcript),)
    hook = HookFormat(
        key="claude",
        settings=".claude/settings.json",
        private_settings=".claude/settings.local.json",
        before="PreToolUse",
        after=("PostToolUse", "PostToolUseFailure"),
        writers={"Write": whole_file, "Edit": replacements, "MultiEdit": replacements},
        shells=("Bash", "PowerShell"),
        readers=("Read", f"mcp__.*({'|'.join(MEMORY_TOOLS)})"),
        refusal=denial,
    )

    def stores(self, tree: Tree) -> Iterator[Store]:
        usual = _usual_folders(tree)
        yield from (_store(folder, memories_in(tree, folder)) for folder in sorted(usual))
        for folder, files in folders_with_a_main_file(tree).items():
            if folder not in usual and _shows_claude(tree, folder, files):
                yield _store(folder, files)

    def adopt(self, tree: Tree, folder: str) -> Store | None:
        files = memories_in(tree, folder)
        is_shown = inside(folder, INDEX) in tree and _shows_claude(tree, folder, files)
        return _store(folder, files) if is_shown or folder in _usual_folders(tree) else None

    def as_own(self, store: Store) -> Store | None:
        return _store(store.path, store.files) if inside(store.path, INDEX) in store.files else None

    def load_limits(self, store: Store, tree: Tree) -> Mapping[str, LoadLimit]:
        return dict.fromkeys(store.always_loaded, LoadLimit(self.name, "max_chars", "max_lines", counts="visible"))

    def loader(self, store: Store) -> str:
        is_a_subagents = any(folder in store.path for folder in _SUBAGENTS)
        return f"{self.name}'s {posixpath.basename(store.path)}" if is_a_subagents else self.name

    def unread(self, tree: Tree, stores: Sequence[Store], was_held: WasHeld) -> Iterator[Unread]:
        yield from _hidden_agents_files(tree)
        yield from _unread_stores(tree, stores, was_held)
        for path in files_under(tree, ".claude/rules"):
            if path.endswith(".mdc") and ".claude/rules/" in path and path[:-1] not in tree:
                yield Unread(path, "Claude Code ignores a rule whose name ends in .mdc", f"rename it to {path[:-1]}")

    def local_files(self, tree: Tree) -> Iterable[str]:
        return [*folders_named(tree, _SUBAGENTS[1]), *files_named(tree, "CLAUDE.local.md")]

    def instruction_files(self, tree: Tree) -> Iterable[InstructionFile]:
        return _instruction_files(tree)

    def imports(self, markdown: Markdown) -> Iterable[WrittenLink]:
        return file_imports(markdown)

    def memory_folder(self, project: Path) -> Path:
        return _memory_folder(project)

    def projects_in(self, folder: Path) -> Mapping[Path, Path | None]:
        return _projects_in(folder)

    def logs_on_machine(self, project: Project) -> Iterable[Path]:
        return _transcripts(project.checkouts, project.root)

    def logged_name(self, logged: str, store: Store) -> str | None:
        in_home = re.search(r"/projects/[^/]+/memory/(.+)", logged)
        return in_home[1] if in_home and "agent-memory/" not in store.path else None

    def touched_files(self, tool: str, arguments: Mapping[str, Any], cwd: str) -> Iterable[tuple[str, str]]:
        return _touched_files(tool, arguments, cwd)
