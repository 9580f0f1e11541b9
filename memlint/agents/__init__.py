"""One module an agent: its layout, what it loads, its links and its logs. It is a plugin like any other."""

from __future__ import annotations

import sys
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from itertools import chain

from memlint import Agent, Salience, hookimpl
from memlint.agents.clawmem import clawmem_salience
from memlint.engine.instructions import Instructions
from memlint.engine.plugins import modules_in


@hookimpl(wrapper=True)
def memlint_agents() -> Generator[None, list[Iterable[Agent]], list[Iterable[Agent]]]:
    """A wrapper, because the instruction files are those of every agent, a plugin's too."""
    agents = [*chain(*(yield)), *_built_in()]
    return [agents, [Instructions(agents)]]


def _built_in() -> Iterator[Agent]:
    for module in modules_in(sys.modules[__name__]):
        classes = (member for member in vars(module).values() if isinstance(member, type) and issubclass(member, Agent))
        yield from (agent() for agent in classes if agent.__module__ == module.__name__)


@hookimpl(trylast=True)
def memlint_salience_models() -> Mapping[str, Callable[..., Salience]]:
    return {"clawmem": clawmem_salience}
