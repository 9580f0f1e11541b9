"""Which memories record the past: dated notes and running logs."""

import re

_DATE = re.compile(r"(?<!\d)(?:19|20)\d\d([-_.]?)(?:0[1-9]|1[0-2])\1(?:0[1-9]|[12]\d|3[01])(?!\d)")
_LOG_FILE = re.compile(
    r"(?:progress|changelog|history|journal|diary|log|(?:decision|session|work|activity|daily|dev)s?[-_]?log"
    r"|.*[-_.]archive|(?:19|20)\d\d-(?:\d\d|w\d\d))\.md"
)
_LOG_FOLDERS = frozenset(
    {"journal", "journals", "diary", "daily", "archive", "archives", ".archive", "_archive", "archived"}
    | {"history", "logs", "sessions", "standup", "standups"}
)


def is_dated(name: str) -> bool:
    return ("20" in name or "19" in name) and bool(_DATE.search(name))


def is_journal(path_in_store: str) -> bool:
    *folders, name = path_in_store.lower().split("/")
    return is_dated(path_in_store) or bool(_LOG_FILE.fullmatch(name)) or not _LOG_FOLDERS.isdisjoint(folders)
