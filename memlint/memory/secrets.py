"""Tokens of a fixed format, private keys and passwords in URLs: finding them, and blanking them."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from memlint.patterns import regex

REDACTED = "[redacted]"
REMOVED = "[removed]"
"""What a fix leaves in the file. It differs from what a report shows, so that a diff shows the change."""
URL_PASSWORD = "password in a URL"
_KEY_BLOCK = r"-----BEGIN (?:[A-Z0-9]{1,12} )?PRIVATE KEY(?: BLOCK)?-----(?>(?:[\w+/=\s:,>]|\\[^\"]|-(?!----))*)"
_KEY_END = regex(r"-----END [A-Z0-9 ]{1,40}-----")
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
# Every token holds a run of twenty letters, digits and dashes. Most memories hold none.
_RUNS = bytes(
    b"x"[0] if chr(byte).isascii() and (chr(byte).isalnum() or chr(byte) in "_-+") else 0 for byte in range(256)
)
_LONG_RUN = b"x" * 20
# A token starts a word, or follows an escape that ends in a letter or digit: %20, \n, \u00a0 or a colour.
_START = (
    r"(?:(?<![A-Za-z0-9])|(?<=%[0-9A-Fa-f]{2})|(?<=%25[0-9A-Fa-f]{2})"
    r"|(?<=\\[nrt])|(?<=\\x\w\w)|(?<=\\u\w{4})|(?<=\[\dm)|(?<=\[\d\dm))"
)
_LOGIN = regex(r"://(?P<user>[^\s/:\"<>`?#\[]{0,200}):(?P<password>[^\s/\"<>`]{1,200})@(?P<host>[\w.\[-]+)")
_NO_PASSWORD = regex(
    r"(?i)pass(?:w|\b|_|\d)|pwd|secret|token|api.?key|change.?(?:me|it)|your|example|sample|dummy|placeholder|redacted"
    r"|xxx|\*\*|\.\.\.|…|^[$%][a-z_(]|[{}]|^\[.*\]$|^\W+$|^(?-i:[A-Z_]+)$|^.{1,4}$"
)
_LOCAL_HOST = regex(r"[^.]*|127\..*|0\.0\.0\.0|host\.docker\.internal|(?:.*\.)?example(?:\.\w+)?")

# What is left of a token that was cut short, or that Markdown escaped, is blanked too, though it is no finding.
# Signs that are also ordinary words need a tail that looks random.
_PLAIN_TAIL = r"(?=[\w\\-]{0,40}[A-Z0-9])(?>(?:[\w-]|\\_){8,})"
_RANDOM_TAIL = r"(?=[a-zA-Z]*\d|(?:[a-z]*[A-Z]){5})(?=[a-z0-9]*[A-Z]|[0-9a-f]{12})[A-Za-z0-9]{12,}+"
_REMNANTS = (
    (("gh",), r"gh[pousr]\\?_(?=[a-z]*[A-Z0-9]|[a-z]{36})[A-Za-z0-9]{8,}+"),
    (("github",), rf"github\\?_pat\\?_{_PLAIN_TAIL}"),
    (("glpat-", "GOCSPX-", "pypi-AgE", "xox"), rf"(?:glpat-|GOCSPX-|pypi-AgE|xox[abeprs]-){_PLAIN_TAIL}"),
    (("sk-", "AIza", "live"), rf"{_START}(?:sk-(?:ant|proj|svcacct|admin|or-v1)-|AIza|[sr]k\\?_live\\?_){_PLAIN_TAIL}"),
    (("hooks.slack.com",), r"hooks\.slack\.com/services/T\w+/B\w+/\w+"),
    (("AKIA", "ASIA"), rf"{_START}(?:AKIA|ASIA(?=[A-Z]*\d))[A-Z0-9]{{8,16}}(?![A-Za-z0-9])"),
    (("sk-", "npm", "hf", "ntn", "sbp"), rf"{_START}(?:sk-|(?:npm|hf|ntn|sbp)\\?_){_RANDOM_TAIL}"),
    (("SG.",), rf"{_START}SG\.(?:[\w-]|\\_){{22}}\.{_PLAIN_TAIL}"),
    ((":AA", "%3AAA"), rf"\d{{8,10}}(?::|%3A)AA{_PLAIN_TAIL}"),
)
_REMNANT_SIGNS = {sign for signs, _ in _REMNANTS for sign in signs}
_CUT_LOGIN = regex(r"://[\w.-]{0,200}:((?=[a-zA-Z]*\d)(?=[a-z0-9]*[A-Z])[A-Za-z0-9]{6,}+)(?=['\"]|\.\.\.|$)", re.M)


class Secret(NamedTuple):
    kind: str
    start: int
    end: int


def _tokens(text: str) -> Iterator[Secret]:
    if _LONG_RUN in text.encode(errors="replace").translate(_RUNS):
        for sign, kind, pattern in _SIGNS:
            if sign in text:
                yield from (Secret(kind, *span) for span in _starting_a_word(pattern, text))


def _starting_a_word(pattern: str, text: str) -> Iterator[tuple[int, int]]:
    """With `_START` in the pattern, it would be tried at every character."""
    token, position = re.compile(pattern, re.ASCII), 0
    while found := token.search(text, position):
        if re.compile(_START, re.ASCII).match(text, found.start()):
            yield found.span()
            position = found.end()
        else:
            position = found.start() + 1


def _logins(text: str) -> Iterator[re.Match[str]]:
    return _LOGIN.finditer(text if "@" in text else "")


def real_secrets(text: str) -> list[Secret]:
    """In order, leaving out placeholders, and the heading of a key with no key below it."""
    tokens = {token for token in _tokens(text) if _is_real_token(token.kind, text[token.start : token.end])}
    passwords = {
        Secret(URL_PASSWORD, *login.span("password"))
        for login in _logins(text)
        if _is_real_password(*login.groups()) and not any(_tokens(login["password"]))
    }
    return sorted(tokens | passwords, key=attrgetter("start", "kind"))


def without_secrets(text: str, lines: Collection[int]) -> str:
    """The text less the secrets that start on these lines, with its lines still where they were."""
    limit = len(text)
    for kind, start, end in reversed(real_secrets(text)):
        if kind == "private key":
            # Without its last line, there is no telling a key from the prose after it.
            closing = _KEY_END.match(text, end)
            end = closing.end() if closing else start
        if start < end <= limit and len(re.findall(r"\r\n?|\n", text[:start])) + 1 in lines:
            text, limit = text[:start] + re.sub(r"[^\r\n]+", REMOVED, text[start:end]) + text[end:], start
    return text


def _is_real_token(kind: str, written: str) -> bool:
    if kind == "private key":
        return bool(re.search(r"[A-Za-z0-9+/]{24}", written))
    return not re.search(r"(?i)example|x{8}|0{12}|your[-_]|placeholder|redacted", written)


def _is_real_password(user: str, password: str, host: str) -> bool:
    if password == user or _NO_PASSWORD.search(password):
        return False
    kinds = sum(bool(re.search(kind, password)) for kind in ("[a-z]", "[A-Z]", "[0-9]"))
    # A development database has a password that everyone may know, unless someone generated it.
    is_generated = (kinds == 3 and len(password) >= 10) or (kinds == 2 and len(password) >= 24)
    return is_generated or not _LOCAL_HOST.fullmatch(host)


def _spans_to_blank(text: str) -> Iterator[tuple[int, int]]:
    yield from ((start, end) for _, start, end in _tokens(text))
    for signs, pattern in _REMNANTS if any(map(text.__contains__, _REMNANT_SIGNS)) else ():
        if not any(map(text.__contains__, signs)):
            continue
        if pattern.startswith(_START):
            yield from _starting_a_word(pattern.removeprefix(_START), text)
        else:
            yield from (match.span() for match in re.finditer(pattern, text, re.ASCII))
    if "://" in text:
        yield from (login.span("password") for login in _logins(text) if login["password"] != REMOVED)
        yield from (login.span(1) for login in _CUT_LOGIN.finditer(text))


@lru_cache(256)  # one commit or path is in many findings
def redact(text: str) -> str:
    """The text with each secret blanked, and its lines still where they were."""
    pieces, done = [], 0
    for start, end in sorted(_spans_to_blank(text), key=lambda span: (span[0], -span[1])):
        if end > done:
            pieces += [text[done:start], re.sub(r"[^\n]+", REDACTED, text[max(start, done) : end])]
            done = end
    return "".join(pieces) + text[done:]


def redacted_line(text: str, lines: Sequence[str], number: int) -> str:
    """Only the whole text shows that a line is part of a private key."""
    return _redacted_lines(text)[number - 1] if "PRIVATE KEY" in text else redact(lines[number - 1])


@lru_cache(1)
def _redacted_lines(text: str) -> list[str]:
    return redact(text).split("\n")
