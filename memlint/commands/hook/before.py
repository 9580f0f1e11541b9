"""Before a write: the reasons to refuse it."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from memlint.checks.loss.texts import keeps_most, lines_of
from memlint.commands.hook.places import MemoryPlaces
from memlint.commands.hook.sessions import audible_settings, compared, members, new_findings, on_disk
from memlint.commands.hook.wording import listed, shown
from memlint.engine.agent_hook import Write
from memlint.engine.fixtures import is_builtin
from memlint.engine.report import Result
from memlint.engine.session import Session
from memlint.engine.settings import Setting
from memlint.git.trees import ObjectTree
from memlint.memory.secrets import redact
from memlint.records.snapshots import snapshots_for
from memlint.text import decode, plural, readable

_NEVER_WRITTEN = ("secret", "hidden-text")
_MOST_REMEMBERED, _LONGEST_QUOTE = 100, 80


def objections(writes: Mapping[Path, Write], places: MemoryPlaces) -> Iterator[str]:
    texts = {file: _proposed(file, write) for file, write in writes.items()}
    faults: list[str] = []
    losses: list[str] = []
    judged: list[Session] = []
    for disk, paths in places.holding(texts):
        root = disk.target.root
        ignored = {path: data for path in paths if path not in disk.tree and (data := on_disk(root / path))}
        session = compared(disk, ignored, {path: texts[root / path] for path in paths})
        guards = _guards(session, paths)
        if _passes_alone(session, paths, guards) and snapshots_for(str(root)).changed() == []:
            continue
        if all(members(side).isdisjoint(paths) for side in (session, session.at_base or session)):
            continue
        found = sorted(new_findings(session.about(paths), guards), key=lambda f: (f.rule, f.path, f.line or 0))
        faults += (f"{shown(session, f.place)}: {f.fact}" for f in found if not f.is_loss and f.level == "error")
        losses += _what_would_go(session, paths, [f for f in found if f.is_loss])
        judged.append(session.at_base or session)
    if faults:
        yield "memlint: nothing was written, as a memory must hold no secret and no hidden text."
        yield from listed(faults)
        yield "The same write without that will go through."
    elif losses and _is_first_try(texts, places):
        yield "memlint: nothing was written, as this would destroy what a memory holds now."
        yield from listed(losses)
        yield "To add to it, append or edit instead. If the loss is intended, the same write again will go through."
    else:
        for session in judged:
            if losses or snapshots_for(str(session.target.root)).changed() != []:
                places.snapshot(session)


def _proposed(file: Path, write: Write) -> bytes | None:
    try:
        present = readable(decode(on_disk(Path(write.source).expanduser() if write.source else file) or b""))
    except ValueError:  # what replaces a binary file is judged all the same
        present = ""
    text = write.rewrite(present)
    return None if text is None else text.encode("utf-8", "replace")


def _guards(session: Session, paths: Sequence[str]) -> list[Setting]:
    """The rules that may refuse this write."""
    cut = [path for path in paths if _dropped(session, path)]
    is_small = all(_is_a_small_edit(session, path) for path in cut)
    return [
        setting
        for setting in audible_settings(session)
        if setting.rule.name in _NEVER_WRITTEN
        or (setting.rule.loss and cut and not (is_small and is_builtin(setting.rule.function)))
    ]


def _is_a_small_edit(session: Session, path: str) -> bool:
    before, after = (lines_of(side.document(path)) for side in (session.at_base or session, session))
    return keeps_most(before, after) and 5 * len(set(before).difference(after)) <= len(before)


def _passes_alone(session: Session, paths: Sequence[str], guards: Sequence[Setting]) -> bool:
    """Whether the new texts are faultless by themselves. Then there is no need to find the stores."""
    if any(setting.rule.loss for setting in guards) or not all(path in session.tree for path in paths):
        return False
    tree = ObjectTree(session.tree.blobs, {path: session.tree.blob(path) for path in paths})
    alone = replace(session, target=replace(session.target, tree=tree, selected=paths, beneath=None))
    alone = alone.under(session.config)
    return len(alone.memories(paths)) == len(paths) and not new_findings(alone, guards)


def _dropped(session: Session, path: str) -> list[str]:
    before, kept = (session.at_base or session).tree.text(path), set(redact(session.tree.text(path)).split("\n"))
    return [line for line in redact(before).split("\n") if line.strip() and line not in kept]


def _what_would_go(session: Session, paths: Sequence[str], losses: Sequence[Result]) -> Iterator[str]:
    named = {path for loss in losses for path in loss.data.get("lost", ())}.intersection(paths)
    for path in sorted(named or paths) if losses else ():
        if dropped := _dropped(session, path):
            total = sum(map(bool, map(str.strip, (session.at_base or session).tree.text(path).split("\n"))))
            amount, example = f"{len(dropped):,} of its {plural(total, 'line')}", dropped[len(dropped) // 2].strip()
            example = example[:_LONGEST_QUOTE] + "..." * (len(example) > _LONGEST_QUOTE)
            yield f'{shown(session, path)} would lose {amount}, such as "{example}"'


def _is_first_try(texts: Mapping[Path, bytes | None], places: MemoryPlaces) -> bool:
    """An OSError lets the write through: one that cannot be remembered would be refused for ever."""
    call = places.call
    sides = [(file, on_disk(file), text) for file, text in texts.items()]
    digest = hashlib.sha256(ascii((call.conversation, sides)).encode()).hexdigest()[:16]
    refused = call.project.remembered("refused")[1]
    if digest not in refused:
        call.project.remember("refused", call.now, [digest, *refused][:_MOST_REMEMBERED])
    return digest not in refused
