import os
import shutil
import sys

import pytest
from hypothesis import HealthCheck, settings

from support import PROJECT, Repo

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=50, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

_INHERITED = ("GIT_", "GITHUB_", "CI_", "PRE_COMMIT", "MEMLINT_", "CLAUDE_", "CLAWMEM_", "OPENCLAW_", "XDG_")
_ALSO_INHERITED = ("CI", "INDEX_PATH", "NO_COLOR", "FORCE_COLOR", "COLUMNS", "EDITOR", "VISUAL")


@pytest.fixture(autouse=True, scope="session")
def own_environment():
    """Nothing comes in from the hook or CI job that runs the tests, and `memlint` is the one under test."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(_INHERITED) or name in _ALSO_INHERITED]:
            patch.delenv(name)
        patch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)
        yield


@pytest.fixture(scope="session")
def published(tmp_path_factory):
    """The project's files as they are now, committed to a repository that tools can install from."""
    copy = Repo.create(tmp_path_factory.mktemp("published") / "memlint")
    for name in ("memlint", "rules", "action"):
        shutil.copytree(PROJECT / name, copy.root / name, ignore=shutil.ignore_patterns("__pycache__", "*.egg-info"))
    for name in ("pyproject.toml", "README.md", "LICENSE", "action.yml", ".pre-commit-hooks.yaml", ".gitignore"):
        shutil.copy(PROJECT / name, copy.root)
    for key, value in {"user.name": "Test", "user.email": "test@example.invalid", "commit.gpgSign": "false"}.items():
        copy.git("config", key, value)
    copy.commit()
    return copy


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Every test has an empty home folder."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("USERPROFILE", str(folder))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    (folder / ".gitconfig").write_text(
        "[user]\nname = Test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n[gc]\nauto = 0\n"
    )
    return folder


@pytest.fixture
def repo(tmp_path, home):
    return Repo.create(tmp_path / "project")


@pytest.fixture
def plugin(tmp_path):
    """Writes a plugin, and gives the flags that load it."""

    def write(source):
        file = tmp_path / "plugin.py"
        file.write_text(f"from memlint import *\n{source}")
        return ["-p", str(file)]

    return write
