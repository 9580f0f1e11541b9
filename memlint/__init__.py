"""The public API, for rules and plugins. Names load on first use, so `memlint hook` pays for none."""

__version__ = "0.2.0"

TYPE_CHECKING = False  # importing `typing` would cost the hook a fifth of its time
if TYPE_CHECKING:
    from memlint.checks.claims.changed_code import ChangedFile as ChangedFile
    from memlint.checks.claims.claim import DeadCitation as DeadCitation
    from memlint.checks.freshness.ages import Age as Age
    from memlint.checks.freshness.expiry import Expiry as Expiry
    from memlint.checks.freshness.marks import Standing as Standing
    from memlint.checks.integrity.headers import HeaderFault as HeaderFault
    from memlint.checks.integrity.repeats import Repeat as Repeat
    from memlint.checks.integrity.start_load import StartLoad as StartLoad
    from memlint.checks.links.broken import Link as Link
    from memlint.checks.loss.losses import Losses as Losses
    from memlint.checks.loss.replay import PastLoss as PastLoss
    from memlint.checks.loss.replay import StoreHistory as StoreHistory
    from memlint.checks.loss.timeline import Sample as Sample
    from memlint.checks.loss.verdict import Loss as Loss
    from memlint.checks.recall.health import Health as Health
    from memlint.checks.recall.recall import Recall as Recall
    from memlint.checks.recall.salience import Salience as Salience
    from memlint.dates import iso_time as iso_time
    from memlint.engine.agent import Agent as Agent
    from memlint.engine.agent import InstructionFile as InstructionFile
    from memlint.engine.agent import Project as Project
    from memlint.engine.agent import Unread as Unread
    from memlint.engine.change import Change as Change
    from memlint.engine.history import History as History
    from memlint.engine.hookspecs import hookimpl as hookimpl
    from memlint.engine.limits import Load as Load
    from memlint.engine.limits import LoadLimit as LoadLimit
    from memlint.engine.report import Report as Report
    from memlint.engine.report import Result as Result
    from memlint.engine.report import StoreCount as StoreCount
    from memlint.engine.usage import Fact as Fact
    from memlint.engine.usage import LogFile as LogFile
    from memlint.engine.usage import UsageEvent as UsageEvent
    from memlint.engine.usage import UsageLog as UsageLog
    from memlint.engine.usage import UsageReader as UsageReader
    from memlint.errors import ExitCode as ExitCode
    from memlint.git.log import Commit as Commit
    from memlint.git.log import FileChange as FileChange
    from memlint.memory.markdown import Markdown as Markdown
    from memlint.memory.markdown import WrittenLink as WrittenLink
    from memlint.memory.memory import Memory as Memory
    from memlint.memory.secrets import redact as redact
    from memlint.model import Finding as Finding
    from memlint.model import Fix as Fix
    from memlint.model import Rule as Rule
    from memlint.model import Skip as Skip
    from memlint.model import Store as Store
    from memlint.model import Tree as Tree
    from memlint.model import rule as rule
    from memlint.text import first_few as first_few
    from memlint.text import plural as plural
    from memlint.text import printable as printable

_HOMES = {
    "checks.claims.changed_code": ("ChangedFile",),
    "checks.claims.claim": ("DeadCitation",),
    "checks.freshness.ages": ("Age",),
    "checks.freshness.expiry": ("Expiry",),
    "checks.freshness.marks": ("Standing",),
    "checks.integrity.headers": ("HeaderFault",),
    "checks.integrity.repeats": ("Repeat",),
    "checks.integrity.start_load": ("StartLoad",),
    "checks.links.broken": ("Link",),
    "checks.loss.losses": ("Losses",),
    "checks.loss.replay": ("PastLoss", "StoreHistory"),
    "checks.loss.timeline": ("Sample",),
    "checks.loss.verdict": ("Loss",),
    "checks.recall.health": ("Health",),
    "checks.recall.recall": ("Recall",),
    "checks.recall.salience": ("Salience",),
    "dates": ("iso_time",),
    "engine.agent": ("Agent", "InstructionFile", "Project", "Unread"),
    "engine.change": ("Change",),
    "engine.history": ("History",),
    "engine.hookspecs": ("hookimpl",),
    "engine.limits": ("Load", "LoadLimit"),
    "engine.report": ("Report", "Result", "StoreCount"),
    "engine.usage": ("Fact", "LogFile", "UsageEvent", "UsageLog", "UsageReader"),
    "errors": ("ExitCode",),
    "git.log": ("Commit", "FileChange"),
    "memory.markdown": ("Markdown", "WrittenLink"),
    "memory.memory": ("Memory",),
    "memory.secrets": ("redact",),
    "model": ("Finding", "Fix", "Rule", "Skip", "Store", "Tree", "rule"),
    "text": ("first_few", "plural", "printable"),
}

if not TYPE_CHECKING:
    __all__ = sorted(name for names in _HOMES.values() for name in names)

    def __getattr__(name: str) -> object:
        from importlib import import_module

        for module, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"memlint.{module}"), name)
        raise AttributeError(f"module 'memlint' has no attribute {name!r}")
