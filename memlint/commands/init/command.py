"""`memlint init`."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import click

from memlint.commands.init.agent_hook import add_agent_hook, guard_claudes_projects, hook_format, update_agent_hooks
from memlint.commands.init.gate import PUSH_STAGE, Gate
from memlint.commands.init.git_hook import add_git_hooks
from memlint.commands.init.lefthook import add_to_lefthook, lefthook_config
from memlint.commands.init.pre_commit import CONFIG, add_to_pre_commit
from memlint.commands.init.skill import add_skill
from memlint.commands.init.source import Source, source_of
from memlint.commands.init.workflow import add_workflow
from memlint.commands.shared import options, terminal
from memlint.commands.usage.command import first_import_in_words, import_logs
from memlint.engine.agent_hook import HookFormat
from memlint.engine.plugins import load_plugins
from memlint.engine.session import open_session
from memlint.engine.target import Request
from memlint.errors import MemlintError
from memlint.git.repository import Repository, find_repository
from memlint.records.decisions import FOLDER

_OWNER_FILES = ("CODEOWNERS", ".github/CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS")
_NOTHING_CHANGED = "memlint is already set up here; nothing changed"


@click.command()
@click.option("--unattended", is_flag=True, help="Block only loss, secrets and conflict markers.")
@click.option("--heal", is_flag=True, help="With --unattended: restore a loss, and let the commit go on.")
@click.option("--source", metavar="URL_OR_DIR", help="memlint's git repository; by default, where this one came from.")
@click.option("--source-rev", metavar="REV", help="The commit or tag of it to use.")
@click.option("--agent", "agents", metavar="NAME", multiple=True, help="Add the hook of claude, codex or gemini.")
@click.option("--agent-hook/--no-agent-hook", default=None, help="The same as --agent claude. Asked on a terminal.")
@click.option("--shared", is_flag=True, help="Put the agent's hook in the settings that the whole team has.")
@click.option("--claude", is_flag=True, help="Only guard Claude Code's memories, in all your projects. Needs no git.")
@click.option("--import-usage/--no-import-usage", default=None, help="Import this project's agent logs. Also asked.")
@click.option("--skill", is_flag=True, help="Only install the skill that has your agent review its memories.")
@options.plugins
def init(
    unattended: bool,
    heal: bool,
    source: str | None,
    source_rev: str | None,
    agents: Sequence[str],
    agent_hook: bool | None,
    shared: bool,
    claude: bool,
    import_usage: bool | None,
    skill: bool,
    plugins: Sequence[str],
) -> None:
    """Add the git hooks, the workflow and the agent's hook."""
    if heal and not unattended:
        raise MemlintError("--heal undoes every loss unasked, so it is for --unattended; give both")
    if claude and (agents or shared or unattended or skill or import_usage):
        raise MemlintError("--claude sets up all your projects, and the other flags this one; run the two apart")
    if claude:
        _say_or_nothing(guard_claudes_projects())
        return
    names = [*agents, *["claude"] * bool(agent_hook or (shared and not agents and agent_hook is None))]
    hooks, repository = list(map(hook_format, names)), find_repository(Path.cwd())
    if repository is None and agents:
        _say_or_nothing(_add_agent_hooks(Path.cwd(), hooks, shared))
        return
    if repository is None or repository.is_bare:
        remedy = "run `git init` first, or `memlint init --claude` to guard Claude Code's own memories"
        raise MemlintError(f"{Path.cwd()} is not in a git working tree; {remedy}")
    if skill:
        terminal.say(add_skill(repository.root))
        return
    load_plugins(plugins)  # a hook with a wrong name in it would block every commit
    gate = Gate(unattended, [_from_root(plugin, repository.root) for plugin in plugins], heal)
    changes = _said(_add_gate(repository, source_of(source, source_rev), gate))
    may_ask = bool(changes) and not unattended and sys.stdin.isatty()
    if not hooks and agent_hook is None and may_ask and click.confirm("Guard the memories as Claude Code works?", True):
        hooks = [hook_format("claude")]
    if hooks or agent_hook is None:
        changes += _said(_add_agent_hooks(repository.root, hooks, shared))
    waiting = _first_import(plugins) if import_usage is None and changes and not unattended else None
    if waiting:
        terminal.say(f"`memlint usage import` would find {waiting}")
    if import_usage or (waiting and may_ask and click.confirm("Import those past reads?", True)):
        _import_usage(is_required=bool(import_usage))
    if not changes:
        terminal.say(_NOTHING_CHANGED)
        return
    if heal:
        terminal.say("a commit that loses memories will now get them back and go on; `memlint accept` lets them go")
    if not (hooks or may_ask or unattended):
        terminal.say("tip: `memlint init --agent claude` (or codex, gemini) also guards memories as the agent writes")
    if not _has_owners(repository.root):
        terminal.say(f"tip: an agent can run `memlint accept` too; list /{FOLDER}/ in CODEOWNERS to have that reviewed")


def _said(changes: Iterable[str]) -> list[str]:
    """Each as it is made, since a later one may fail."""
    made = []
    for change in changes:
        made.append(change)
        terminal.say(change)
    return made


def _say_or_nothing(changes: Iterable[str]) -> None:
    if not _said(changes):
        terminal.say(_NOTHING_CHANGED)


def _add_agent_hooks(root: Path, hooks: Sequence[HookFormat], shared: bool) -> Iterator[str]:
    yield from update_agent_hooks(root)
    for hook in hooks:
        yield from add_agent_hook(root, hook, shared=shared)


def _from_root(plugin: str, root: Path) -> str:
    if not plugin.endswith(".py") and Path(plugin).name == plugin:
        return plugin
    file = Path(plugin).resolve()
    if not file.is_relative_to(root):
        raise MemlintError(f"-p {plugin}: it is outside the repository, so CI and other clones would not find it")
    return file.relative_to(root).as_posix()


def _add_gate(repository: Repository, source: Source | None, gate: Gate) -> Iterator[str]:
    if (repository.root / CONFIG).exists():
        yield from add_to_pre_commit(repository, source, gate)
        # pre-commit would show a push hook only the first ref, and not the remote's true tip.
        yield from add_git_hooks(repository, gate, [PUSH_STAGE])
    elif config := lefthook_config(repository.root):
        yield from add_to_lefthook(repository, config, gate)
    else:
        yield from add_git_hooks(repository, gate)
    yield from add_workflow(repository.root, source, gate)


def _first_import(plugins: Sequence[str]) -> str | None:
    try:
        return first_import_in_words(open_session(Request(plugins=plugins)))
    except MemlintError:  # the import itself says what is wrong
        return None


def _import_usage(is_required: bool) -> None:
    try:
        click.get_current_context().invoke(import_logs)
    except MemlintError as error:
        if is_required:
            raise
        terminal.say(f"nothing was imported: {error}")


def _has_owners(root: Path) -> bool:
    return any((root / name).is_file() and b".memlint" in (root / name).read_bytes() for name in _OWNER_FILES)
