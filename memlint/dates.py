"""Dates and lifetimes as people write them. A ValueError says what is wrong with one."""

import re
from datetime import UTC, datetime

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_CLOCK = r"(?:[ T,]+(?P<clock>\d{1,2}:\d\d.{0,30}))?"
_SPELLINGS = (
    r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
    r"(?P<first>\d\d?)[-/.](?P<second>\d\d?)[-/.](?P<year>\d{4})",
    r"(?:[a-z]{3,9},? )?(?P<day>\d\d?)(?:st|nd|rd|th|\.)?[ -](?P<name>[a-z]{3,9})\.?,?[ -](?P<year>\d{4})",
    r"(?:[a-z]{3,9},? )?(?P<name>[a-z]{3,9})\.? (?P<day>\d\d?)(?:st|nd|rd|th)?,? (?P<year>\d{4})",
)
_UNIT_DAYS = {"d": 1, "day": 1, "w": 7, "wk": 7, "week": 7, "mo": 30, "month": 30, "y": 365, "year": 365}
_PERIOD_DAYS = {"daily": 1, "weekly": 7, "monthly": 30, "quarterly": 90, "yearly": 365, "annually": 365}
_NEVER = frozenset({"", "null", "none", "never", "permanent", "forever", "indefinite", "n/a"})


def means_none(value: object) -> bool:
    return value is None or (isinstance(value, str) and value.strip().lower() in _NEVER)


def from_epoch(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)


def iso_time(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="seconds").replace("+00:00", "Z")


def parse_time(value: object) -> datetime:
    """A date or a time in UTC, from ISO 8601, an unambiguous everyday spelling or an epoch."""
    text = " ".join(str(value).split()) if isinstance(value, str | int | float) else ""
    try:
        if re.fullmatch(r"\d{9,13}(?:\.\d+)?", text):
            return from_epoch(float(text) / (1000 if float(text) > 1e11 else 1))
        try:
            moment = datetime.fromisoformat(text)
        except ValueError:
            moment = _everyday(text)
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (OverflowError, OSError):
        raise ValueError("is out of range for a date") from None


def _everyday(text: str) -> datetime:
    match = next(filter(None, (re.fullmatch(s + _CLOCK, text, re.I) for s in _SPELLINGS)), None)
    if not match:
        raise ValueError("is not a date; write it as YYYY-MM-DD")
    parts = match.groupdict()
    if "first" in parts:
        first, second = int(parts["first"]), int(parts["second"])
        if first != second and max(first, second) <= 12:
            raise ValueError("is ambiguous (day or month first?); write it as YYYY-MM-DD")
        month, day = min(first, second), max(first, second)
    elif "name" in parts:
        name = parts["name"][:3].lower()
        month, day = _MONTHS.index(name) + 1 if name in _MONTHS else 0, int(parts["day"])
    else:
        month, day = int(parts["month"]), int(parts["day"])
    try:
        return datetime.fromisoformat(f"{parts['year']}-{month:02}-{day:02}T{_iso_clock(parts['clock'])}")
    except ValueError:
        raise ValueError("is not a real date; write it as YYYY-MM-DD") from None


def _iso_clock(clock: str | None) -> str:
    hour, rest = (clock or "0:00").upper().replace(" ", "").split(":", 1)
    rest = rest.removesuffix("UTC").removesuffix("GMT")
    if rest.endswith(("AM", "PM")):
        return f"{int(hour) % 12 + 12 * rest.endswith('PM'):02}:{rest[:-2]}"
    return f"{int(hour):02}:{rest}"


def parse_days(value: object) -> int:
    """A lifetime in days, from `30`, `30d`, `2 weeks` or `weekly`."""
    text = str(value).strip().lower() if isinstance(value, str | int) else ""
    if text in _PERIOD_DAYS:
        return _PERIOD_DAYS[text]
    match = re.fullmatch(r"(\d{1,5}(?:\.\d{1,3})?) ?([a-z]{0,6}?)s?", text)
    if match and match[2] in ("h", "hr", "hour"):
        return int(float(match[1]) // 24)
    if not match or ((match[2] or text.endswith("s")) and match[2] not in _UNIT_DAYS):
        raise ValueError("is not a lifetime; write it as 30d, 2 weeks or 6 months")
    return round(float(match[1]) * _UNIT_DAYS.get(match[2], 1))
