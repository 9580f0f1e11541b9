"""How much of each file its agent takes, and what each agent is given at every start."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from inspect import signature

from memlint.engine.fixtures import fixture
from memlint.engine.instructions import Instructions
from memlint.engine.limits import LoadLimit
from memlint.engine.session import Session, per_session
from memlint.engine.settings import configure
from memlint.git.trees import ObjectTree
from memlint.memory.memory import Memory
from memlint.model import Store


def instructions_of(session: Session) -> Instructions:
    return next(agent for agent in session.plugins.agents if isinstance(agent, Instructions))


@per_session
def _load_limits(session: Session) -> Mapping[str, LoadLimit]:
    # A store's own agent comes last, so its limit wins on a file that instructions import.
    stores = sorted(session.stores, key=lambda store: not store.holds_instructions)
    limits = (session.plugins.agent_of(store).load_limits(store, session.tree) for store in stores)
    return {path: limit for by_path in limits for path, limit in by_path.items()}


def _with_another_limit(session: Session) -> Iterable[str]:
    return {path for path, _ in _load_limits(session).items() ^ _load_limits(session.at_base or session).items()}


@fixture(reach=_with_another_limit)
def load_limit(memory: Memory, _session: Session) -> LoadLimit | None:
    return _load_limits(_session).get(memory.path)


def loaded_at_start(session: Session, tree: ObjectTree) -> Mapping[str, Mapping[str, int]]:
    """For any tree: by agent and path, the characters that load."""
    loaded: dict[str, dict[str, int]] = {}
    options = _limit_options(session)
    for agent, path, limit in _starting_files(session, tree, session.discovery.stores(tree)):
        text = session.documents.at(tree, path).text
        if characters := limit.measure(text, options).characters if limit else len(text):
            loaded.setdefault(agent, {})[path] = characters
    return dict(sorted(loaded.items()))


def _starting_files(
    session: Session, tree: ObjectTree, stores: Sequence[Store]
) -> Iterator[tuple[str, str, LoadLimit | None]]:
    for store in stores:
        agent = session.plugins.agent_of(store)
        if loader := agent.loader(store):
            limits = agent.load_limits(store, tree)
            yield from ((loader, path, limits.get(path)) for path in store.files if path in store.always_loaded)
    for agent, files in instructions_of(session).by_agent(tree).items():
        yield from ((agent.name, file.path, file.limit) for file in files if file.at_start)


@per_session
def _limit_options(session: Session) -> Mapping[str, float]:
    """Those of the rules that judge by a limit, as configured."""
    own = [rule for rule in session.plugins.rules if load_limit.__name__ in signature(rule.function).parameters]
    return {key: value for setting in configure(own, session.config, ()) for key, value in setting.options.items()}
