"""Tokens of a fixed format and private keys: finding them, and keeping them out of every output."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

REDACTED = "[redacted]"
_KEY_BLOCK = r"-----BEGIN (?:[A-Z0-9]{1,12} )?PRIVATE KEY(?: BLOCK)?-----(?:[\w+/=\s:,>\\]|-(?!----))*+"
# The kind, text that each such secret holds (a substring search is far quicker than a pattern), the pattern.
_FORMATS = (
    ("GitHub token", ("ghp_", "gho_", "ghu_", "ghs_", "ghr_"), r"gh[pousr]_[A-Za-z0-9]{36,}+"),
    ("GitHub token", ("github_pat_",), r"github_pat_\w{60,}+"),
    ("GitLab token", ("glpat-",), r"glpat-[\w-]{20,}+"),
    ("AWS access key", ("AKIA", "ASIA"), r"A[KS]IA[A-Z0-9]{16}\b"),
    ("Anthropic API key", ("sk-ant-",), r"sk-ant-[\w-]{40,}+"),
    ("OpenAI API key", ("sk-",), r"sk-(?:(?:proj|svcacct|admin)-[\w-]{40,}+|[A-Za-z0-9]{48}\b)"),
    ("Slack token", ("xox",), r"xox[abeprs]-\d{8,}+-[A-Za-z0-9-]{16,}+"),
    ("Google API key", ("AIza",), r"AIza[\w-]{35}(?![\w-])"),
    ("Stripe key", ("k_live_",), r"[sr]k_live_[A-Za-z0-9]{24,}+"),
    ("private key", ("PRIVATE KEY",), _KEY_BLOCK),
)


class Secret(NamedTuple):
    kind: str
    start: int
    end: int


def secrets_in(text: str) -> Iterator[Secret]:
    for kind, signs, pattern in _FORMATS:
        if any(sign in text for sign in signs):
            for match in re.finditer(rf"(?<![A-Za-z0-9]){pattern}", text, re.ASCII):
                yield Secret(kind, *match.span())


def redact(text: str) -> str:
    """The text with each secret blanked, and its lines still where they were."""
    pieces, done = [], 0
    for _, start, end in sorted(secrets_in(text), key=lambda secret: secret.start):
        if end > done:
            pieces += [text[done:start], re.sub(r"[^\n]+", REDACTED, text[max(start, done) : end])]
            done = end
    return "".join(pieces) + text[done:]
