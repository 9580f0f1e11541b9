"""What users' programs rely on. A test may be added to this folder, but none changed or taken out.

Later releases add names, so these tests ask for at least what was released, and select rules with `-k`.
They import only the public names of `memlint`, and pin no message's wording.
"""

import random
import string
import sys
from types import ModuleType

import pytest

from memlint import Finding, hookimpl, rule


@pytest.fixture
def plugin(monkeypatch):
    """Make a module of these rules, and of hooks with these answers. Gives the flags that load it."""

    def hook(answer):
        return hookimpl(lambda: answer)

    def make(*rules, **answers):
        module = ModuleType("contract_plugin")
        vars(module).update({f"rule_{number}": each for number, each in enumerate(rules)})
        vars(module).update({name: hook(answer) for name, answer in answers.items()})
        monkeypatch.setitem(sys.modules, module.__name__, module)
        return "-p", module.__name__

    return make


@pytest.fixture
def ask(repo, plugin):
    """Run a function of fixtures inside a check. Gives what it returned, by the path that it ran for."""

    def run(question, *flags, **hooks):
        answers = []

        @rule("ask")
        def record(answer):
            answers.append(answer)
            yield Finding("asked", data={"number": len(answers) - 1}, existing=False)

        outcome = repo.check("ask", *plugin(record, memlint_fixtures={"answer": question}, **hooks), *flags)
        assert outcome.code == 0, outcome.err
        return {finding["path"]: answers[finding["data"]["number"]] for finding in outcome.findings}

    return run


@pytest.fixture
def token():
    """Made up, in the shape of GitHub's."""
    return "ghp_" + "".join(random.Random(0).choices(string.ascii_letters + string.digits, k=36))
