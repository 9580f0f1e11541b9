"""The weekly recipe's own command line, in the real client."""

import shlex

from clients.claude_code import ClaudeCode
from clients.harness import PROMPT, edit, read, shell
from support import STORE, indexed, memlint, snippet

JOBS = f"{STORE}/jobs.md"


class Unattended(ClaudeCode):
    def command(self):
        recipe = snippet("docs/healthy.md", "gh pr create").replace("\\\n", "").replace("$PWD", str(self.cwd))
        line = next(line for line in recipe.splitlines() if line.startswith("claude "))
        arguments = shlex.split(line.partition(" > ")[0])[1:]
        # The scripted model knows its conversation by the prompt.
        return [super().command()[0], *(f"{word} {PROMPT}" if word.startswith("/") else word for word in arguments)]


def test_the_recipe_lets_the_agent_follow_the_skill_and_no_more(home, repo):
    files = indexed({JOBS: "`JobQueue` has one member.\n"})
    repo.commit(files | {"queues.py": "class JobQueue:\n    SYNC = 1\n"}, days_ago=9)
    memlint("init", "--skill", cwd=repo.root)
    repo.commit({"queues.py": "class JobQueue:\n    SYNC = 1\n    SCAN = 2\n"})
    steps = [
        shell("memlint review --changed --limit 10 < /dev/null"),
        shell(f"memlint review --format markdown {JOBS}"),
        shell("git grep SCAN"),
        read(JOBS),
        edit(JOBS, "one member", "two members"),
        shell(f'memlint verify {JOBS} --reason "checked against queues.py"'),
        shell("memlint check"),
        read("queues.py"),
        edit("queues.py", "SCAN", "MAIL"),
        shell("memlint accept --reason no"),
    ]
    talk = Unattended(home).run(repo, steps)
    assert "Only a person may accept a loss" in talk.loaded
    expected = {0: f"1. {JOBS}", 1: "SCAN = 2", 2: "queues.py:", 5: "verified", 6: "passed", 9: "approval"}
    assert {step: talk.results[step] for step, text in expected.items() if text not in talk.results[step]} == {}
    assert repo.git("status", "--porcelain").split() == ["M", JOBS, "??", ".memlint/"]
