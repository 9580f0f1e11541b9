"""The conversation with whoever answers."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

import click

from memlint.commands.review.answering import SNOOZE_DAYS, Review
from memlint.commands.review.ignoring import extent_of_ignoring
from memlint.commands.review.keys import choose
from memlint.commands.review.questions import Answer, Question, has_fix, question_for
from memlint.commands.review.queue import ReviewItem
from memlint.commands.review.view import card, proposed
from memlint.commands.shared import terminal
from memlint.errors import MemlintError
from memlint.text import first_few, plural, printable


class _Wording(NamedTuple):
    key: str
    label: str
    done: str


_WORDING: dict[Answer, _Wording] = {
    "verify": _Wording("v", "[v]erify", "verified"),
    "edit": _Wording("e", "[e]dit", "edited"),
    "fix": _Wording("f", "[f]ix", "fixed"),
    "ignore": _Wording("i", "[i]gnore", "ignored"),
    "pin": _Wording("p", "[p]in", "pinned"),
    "snooze": _Wording("z", f"snoo[z]e {SNOOZE_DAYS}d", "snoozed"),
    "archive": _Wording("a", "[a]rchive", "archived"),
}


def converse(review: Review) -> None:
    position = 0
    try:
        # One step past the end, so that the last answer can be undone too.
        while position < len(review.queue) or (review.done and _wants_undo()):
            if position == len(review.queue):
                position = _undo(review, position)
                continue
            with terminal.working("Checking"):
                item = review.item(position)
            if item is None:
                position += 1
            elif (following := _ask(review, position, item)) is None:
                return
            else:
                position = following
    finally:
        memories = {(done.answer, path): None for done in review.done for path in done.paths}
        tally = ", ".join(f"{n} {_WORDING[answer].done}" for answer, n in Counter(a for a, _ in memories).items())
        terminal.say()
        terminal.say(f"{tally}. All of it is saved; commit it to share it." if tally else "Nothing was changed.")


def _ask(review: Review, position: int, item: ReviewItem) -> int | None:
    """Where to go next; None to stop."""
    question = question_for(item)
    heading = printable(f"[{position + 1}/{len(review.queue)}] {item.path}")
    click.secho(f"\n{heading}", bold=True, color=terminal.style().colour)
    for line in (*card(item, question), *proposed(review.fixes(question.findings), item.path), ""):
        terminal.say(line)
    answers = {_WORDING[answer].key: answer for answer in (question.yes, *question.others)}
    answers |= {"y": question.yes, **_offer_the_cause(review, item, question)}
    key = choose(f"{_menu(item, question)}\n{question.text} ", [*answers, "s", "u", "q"])
    if key == "u":
        return _undo(review, position)
    if key not in answers:
        terminal.say("skipped" if key == "s" else "")
        return position + 1 if key == "s" else None
    answer = answers[key]
    try:
        remarks = review.answer(position, question, answer, for_the_cause=key.isupper())
    except MemlintError as error:
        terminal.say(str(error))
        return position
    for line in (_WORDING[answer].done, *remarks):
        terminal.say(line)
    if answer in ("edit", "fix", "ignore"):
        return position
    if answer != "archive" and (left := review.item(position)):
        terminal.say(f"it still needs an edit for: {', '.join(sorted({finding.rule for finding in left.findings}))}")
    return position + 1


def _menu(item: ReviewItem, question: Question) -> str:
    labels = {answer: _WORDING[answer].label for answer in question.others}
    if "ignore" in labels:
        labels["ignore"] += extent_of_ignoring(item.health.memory, question.findings, item.findings)
    return "  ".join([f"[y]es, {question.yes}", *labels.values(), "[s]kip  [u]ndo  [q]uit"])


def _offer_the_cause(review: Review, item: ReviewItem, question: Question) -> dict[str, Answer]:
    """Say which other memories share the cause, and return the keys that answer for them all."""
    findings = review.sharing_the_cause(question)
    others = sorted({finding.path for finding in findings} - {item.path})
    if not others or question.yes == "verify":  # nobody can vouch for a memory that they have not read
        return {}
    terminal.say(f"The same cause is in {plural(len(others), 'other memory', 'other memories')}: {first_few(others)}")
    offers: dict[str, tuple[Answer, str]] = {}
    if fixable := [finding for finding in findings if has_fix(finding)]:
        likely = sum(not finding.fix for finding in fixable)
        share = "all" if len(fixable) == len(findings) else f"{len(fixable):,} of"
        offers["F"] = "fix", f"[F]ix {share} {len(findings):,} findings" + f" ({likely:,} likely)" * bool(likely)
    if "ignore" in question.others:
        offers["I"] = "ignore", f"[I]gnore all {len(findings):,}"
    terminal.say("  ".join(label for _, label in offers.values()))
    return {key: answer for key, (answer, _) in offers.items()}


def _wants_undo() -> bool:
    return choose("\nThat was the last one. [u]ndo, or [q]uit? ", ("u", "q", "\n")) == "u"


def _undo(review: Review, position: int) -> int:
    try:
        undone = review.undo()
    except MemlintError as error:
        terminal.say(str(error))
        return position
    terminal.say(f"undone: {undone.answer} {first_few(undone.paths)}" if undone else "nothing to undo")
    return undone.position if undone else position
