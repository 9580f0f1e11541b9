"""One module an agent: its layout, what it loads, its links and its logs. It is a plugin like any other."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator, Mapping

from memlint import Agent, Salience, hookimpl
from memlint.agents.clawmem import clawmem_salience
from memlint.engine.plugins import modules_in


@hookimpl(trylast=True)
def memlint_agents() -> Iterator[Agent]:
    for module in modules_in(sys.modules[__name__]):
        classes = (member for member in vars(module).values() if isinstance(member, type) and issubclass(member, Agent))
        yield from (agent() for agent in classes if agent.__module__ == module.__name__)


@hookimpl(trylast=True)
def memlint_salience_models() -> Mapping[str, Callable[..., Salience]]:
    return {"clawmem": clawmem_salience}
