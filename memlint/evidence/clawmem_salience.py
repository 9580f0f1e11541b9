"""The `clawmem` salience model: ClawMem's own ranking, less the parts that need a search."""

from __future__ import annotations

import math
import re
from datetime import date
from typing import NamedTuple

from memlint.evidence.ages import UNKNOWN_AGE, Age
from memlint.evidence.recall import Recall
from memlint.evidence.salience import Salience
from memlint.model import Memory, Skip


class _Type(NamedTuple):
    half_life: float
    baseline: float
    loses_attention: bool = True


_TYPES = {
    "handoff": _Type(30, 0.60),
    "progress": _Type(45, 0.50),
    "conversation": _Type(45, 0.55),
    "note": _Type(60, 0.50),
    "milestone": _Type(60, 0.70),
    "problem": _Type(60, 0.75),
    "research": _Type(90, 0.70, loses_attention=False),
    "project": _Type(120, 0.65),
    "decision": _Type(180, 0.85, loses_attention=False),
    "deductive": _Type(math.inf, 0.85, loses_attention=False),
    "preference": _Type(math.inf, 0.80, loses_attention=False),
    "hub": _Type(math.inf, 0.80, loses_attention=False),
    "antipattern": _Type(math.inf, 0.75, loses_attention=False),
}
_MARKS_OF_QUALITY = {
    r"(?m)^##\s": 0.1,
    r"(?m)^[-*]\s": 0.05,
    r"(?i)\b(?:adopted|chose|selected|going\s+with|will\s+use|(?:decided?|switching)\s+to)\b": 0.15,
    r"(?i)\b(?:bug|corrected|fix|fixed|patched|resolved|root\s+cause)\b": 0.1,
}


def clawmem(memory: Memory, age: Age, recall: Recall, base_half_life: float | None, today: date) -> Salience:
    kind = _TYPES.get(memory.type or "", _TYPES["note"])
    if base_half_life is None:
        kind = kind._replace(half_life=math.inf, loses_attention=False)
    if age.modified is None:
        raise Skip(UNKNOWN_AGE)
    days = max(0, (today - max(age.modified, age.verified or age.modified).date()).days)
    accesses = len(recall.uses)
    idle = max(0, (today - max(recall.uses).date()).days) if accesses else 0
    half_life = kind.half_life * min(3, 1 + 0.3 * math.log1p(accesses * max(0, 1 - idle / 90)))
    recency = 0.5 ** (days / half_life)
    attention = max(0.5, 0.95 ** (idle / 7)) if kind.loses_attention else 1
    familiarity = min(1.5, 1 + 0.1 * math.log2(1 + accesses))
    confidence = min(1, kind.baseline * 0.5 ** (days / kind.half_life) * familiarity * attention)
    quality, boost = _quality(memory), min(recall.together() / 10, 0.15)
    score = min(1, (recency + confidence) / 2 * (0.7 + 0.6 * quality) * (1 + boost))
    reason = f"recency {recency:.2f}, confidence {confidence:.2f}, quality {quality:.2f}, co-activation +{boost:.0%}"
    return Salience(score, None if math.isinf(half_life) else half_life, reason)


def _quality(memory: Memory) -> float:
    size = len(memory.body)
    length = 0.1 * ((size > 200) + (size > 500) - (size < 50))
    wording = sum(bonus for pattern, bonus in _MARKS_OF_QUALITY.items() if re.search(pattern, memory.body))
    keys = 0.05 * sum(bool(memory.meta.get(key)) for key in ("tags", "domain", "workstream"))
    return min(1, 0.3 + length + wording + keys)
