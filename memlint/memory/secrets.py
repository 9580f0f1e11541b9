"""Tokens of a fixed format and private keys: finding them, and keeping them out of every output."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from operator import attrgetter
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
    ("OpenRouter API key", ("sk-or-v1-",), r"sk-or-v1-[0-9a-f]{64}\b"),
    ("Google OAuth secret", ("GOCSPX-",), r"GOCSPX-[\w-]{28}(?![\w-])"),
    ("Slack webhook", ("hooks.slack.com",), r"hooks\.slack\.com/services/T\w{8,12}/B\w{8,12}/\w{24}\b"),
    ("npm token", ("npm_",), r"npm_[A-Za-z0-9]{36}\b"),
    ("PyPI token", ("pypi-AgE",), r"pypi-AgE[\w-]{50,}+"),
    ("Hugging Face token", ("hf_",), r"hf_[A-Za-z0-9]{34}\b"),
    ("SendGrid key", ("SG.",), r"SG\.[\w-]{22}\.[\w-]{43}(?![\w-])"),
    ("Notion token", ("ntn_",), r"ntn_\d{11}[A-Za-z0-9]{35}\b"),
    ("Supabase token", ("sbp_",), r"sbp_[0-9a-f]{40}\b"),
    ("Telegram bot token", (":AA",), r"\d{8,10}:AA[\w-]{33}(?![\w-])"),
    ("private key", ("PRIVATE KEY",), _KEY_BLOCK),
)
_SIGNS = [(sign, kind, pattern) for kind, signs, pattern in _FORMATS for sign in signs]
# Every secret holds a run of twenty letters, digits and dashes. Most memories hold none.
_RUNS = bytes(
    b"x"[0] if chr(byte).isascii() and (chr(byte).isalnum() or chr(byte) in "_-+") else 0 for byte in range(256)
)
_LONG_RUN = b"x" * 20


class Secret(NamedTuple):
    kind: str
    start: int
    end: int


def secrets_in(text: str) -> list[Secret]:
    """In order."""
    if _LONG_RUN not in text.encode(errors="replace").translate(_RUNS):
        return []
    found = (
        Secret(kind, *match.span())
        for sign, kind, pattern in _SIGNS
        if sign in text
        for match in re.finditer(rf"(?<![A-Za-z0-9]){pattern}", text, re.ASCII)
    )
    return sorted(set(found), key=attrgetter("start", "kind"))


def real_secrets(text: str) -> Iterator[Secret]:
    """Leaving out placeholders, and the heading of a key with no key below it."""
    for secret in secrets_in(text):
        written = text[secret.start : secret.end]
        if secret.kind == "private key":
            yield from [secret] if re.search(r"[A-Za-z0-9+/]{24}", written) else []
        elif not re.search(r"(?i)example|x{8}|0{12}|your[-_]|placeholder|redacted", written):
            yield secret


@lru_cache(256)  # one commit or path is in many findings
def redact(text: str) -> str:
    """The text with each secret blanked, and its lines still where they were."""
    pieces, done = [], 0
    for _, start, end in secrets_in(text):
        if end > done:
            pieces += [text[done:start], re.sub(r"[^\n]+", REDACTED, text[max(start, done) : end])]
            done = end
    return "".join(pieces) + text[done:]
