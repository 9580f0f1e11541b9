"""The public API, for rules and plugins. Names load on first use, so `memlint hook` pays for none."""

__version__ = "0.1.0"

TYPE_CHECKING = False  # importing `typing` would cost the hook a fifth of its time
if TYPE_CHECKING:
    from memlint.engine.hookspecs import hookimpl as hookimpl
    from memlint.engine.report import Report as Report
    from memlint.evidence.ages import Age as Age
    from memlint.evidence.drift.verdict import DeadCitation as DeadCitation
    from memlint.evidence.expiry import Expiry as Expiry
    from memlint.evidence.header_faults import HeaderFault as HeaderFault
    from memlint.evidence.link_health import Link as Link
    from memlint.evidence.loss.guard import Losses as Losses
    from memlint.evidence.loss.verdict import Loss as Loss
    from memlint.evidence.marks import Standing as Standing
    from memlint.evidence.recall import Recall as Recall
    from memlint.evidence.salience import Salience as Salience
    from memlint.model import Finding as Finding
    from memlint.model import Fix as Fix
    from memlint.model import Memory as Memory
    from memlint.model import Rule as Rule
    from memlint.model import Skip as Skip
    from memlint.model import Store as Store
    from memlint.model import Tree as Tree
    from memlint.model import rule as rule
    from memlint.usage.log import Fact as Fact
    from memlint.usage.log import LogFile as LogFile
    from memlint.usage.log import UsageEvent as UsageEvent
    from memlint.usage.log import UsageLog as UsageLog
    from memlint.usage.log import UsageReader as UsageReader

_HOMES = {
    "engine.hookspecs": ("hookimpl",),
    "engine.report": ("Report",),
    "evidence.ages": ("Age",),
    "evidence.drift.verdict": ("DeadCitation",),
    "evidence.expiry": ("Expiry",),
    "evidence.header_faults": ("HeaderFault",),
    "evidence.link_health": ("Link",),
    "evidence.loss.guard": ("Losses",),
    "evidence.loss.verdict": ("Loss",),
    "evidence.marks": ("Standing",),
    "evidence.recall": ("Recall",),
    "evidence.salience": ("Salience",),
    "model": ("Finding", "Fix", "Memory", "Rule", "Skip", "Store", "Tree", "rule"),
    "usage.log": ("Fact", "LogFile", "UsageEvent", "UsageLog", "UsageReader"),
}

if not TYPE_CHECKING:
    __all__ = sorted(name for names in _HOMES.values() for name in names)

    def __getattr__(name: str) -> object:
        from importlib import import_module

        for module, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"memlint.{module}"), name)
        raise AttributeError(f"module 'memlint' has no attribute {name!r}")
