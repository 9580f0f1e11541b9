import os

import pytest
from hypothesis import HealthCheck, settings

from support import Repo

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=50, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

_INHERITED = ("GIT_", "GITHUB_", "CI_", "PRE_COMMIT", "MEMLINT_", "CLAUDE_", "CLAWMEM_", "OPENCLAW_", "XDG_")
_ALSO_INHERITED = ("INDEX_PATH", "NO_COLOR", "FORCE_COLOR", "COLUMNS", "EDITOR", "VISUAL")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Every test has an empty home folder, and nothing from the hook or CI job that runs the tests."""
    folder = tmp_path_factory.mktemp("home")
    for name in [name for name in os.environ if name.startswith(_INHERITED) or name in _ALSO_INHERITED]:
        monkeypatch.delenv(name)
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
