import pytest

from clients.claude_code import ClaudeCode
from clients.codex import Codex
from clients.gemini_cli import GeminiCli, has_recent_node
from clients.harness import PACKAGES, why_not_isolated


@pytest.fixture(autouse=True, scope="session")
def clients_can_run():
    if reason := why_not_isolated():
        pytest.skip(f"cannot cut the clients off from the network: {reason}")
    if not PACKAGES.is_dir():
        pytest.skip("the clients are not installed: run `make test-agents`")


@pytest.fixture
def claude(home):
    return ClaudeCode(home)


@pytest.fixture
def codex(home):
    return Codex(home)


@pytest.fixture
def gemini(home):
    if not has_recent_node():
        pytest.skip("Gemini CLI needs Node.js 20")
    return GeminiCli(home)


@pytest.fixture(params=["claude", "codex", "gemini"])
def client(request):
    """Each client in turn."""
    return request.getfixturevalue(request.param)
