import re
import shlex

import pytest

from support import STORE, ago, memlint, note, prose

JOBS, CALM = f"{STORE}/jobs.md", f"{STORE}/calm.md"
SKILL = ".claude/skills/review-memories/SKILL.md"
QUEUES = "class JobQueue:\n    SYNC = 1\n"
TOKEN = "ghp_" + "aB3dE6gH9j" * 3 + "kL2mN5"


@pytest.fixture
def changed(repo):
    """JOBS has become false in a way that no rule can see."""
    repo.commit({JOBS: "`JobQueue` has one member.\n", CALM: note("calm"), "src/queues.py": QUEUES}, days_ago=9)
    repo.commit({"src/queues.py": f"{QUEUES}    SCAN = 2\n"}, days_ago=3, message="Add a queue for scans")
    assert repo.check().findings == []
    return repo


def brief(repo, *args):
    outcome = repo.run("review", "--format", "markdown", *args)
    assert outcome.code == 0, outcome.err
    return outcome.out


def outside_the_quotes(markdown):
    return re.sub(r"^```text\n.*?^ {0,3}```+ *$", "", markdown, flags=re.MULTILINE | re.DOTALL)


def test_a_memory_whose_code_changed_gets_a_brief_until_it_is_verified(changed):
    text = brief(changed)
    assert all(part in text for part in (JOBS, "1 | `JobQueue` has one", "Add a queue for scans", "3 |     SCAN = 2"))
    assert CALM not in text
    assert changed.run("review").out == "nothing to review\n"
    assert changed.run("review", "--changed").out.startswith(f"1. {JOBS}")
    changed.run("verify", JOBS, "--now", ago(2))
    assert brief(changed) == "nothing to review\n"
    changed.commit({"src/queues.py": f"{QUEUES}    SCAN = 2\n    MAIL = 3\n"}, days_ago=1)
    assert re.findall(r"^\+.*\| +(\w+)", brief(changed), re.MULTILINE) == ["MAIL"]


def test_a_named_memory_gets_a_brief_with_no_finding(changed):
    assert prose("calm", 1) in brief(changed, CALM)


@pytest.mark.parametrize(("content", "cause"), [("\n", "blank"), ("a\0b", "NUL")])
def test_a_named_file_that_cannot_be_read_is_an_error(changed, content, cause):
    changed.write({CALM: content})
    outcome = changed.run("review", "--format", "markdown", CALM)
    assert (outcome.code, CALM in outcome.err, cause in outcome.err) == (2, True, True)


def test_a_change_is_followed_through_a_rename_and_outlasts_the_fix(repo):
    code = prose("code", 20)
    repo.commit({JOBS: "`lib/jobs.py` retries twice.\n", "lib/jobs.py": f"{code}retries = 2\n"}, days_ago=9)
    repo.commit({"lib/jobs.py": f"{code}retries = 5\n"}, days_ago=5)
    repo.move("lib/jobs.py", "src/jobs.py", days_ago=3)
    assert "retries = 5" in brief(repo)
    repo.run("check", "--fix")
    repo.commit()
    assert "retries = 5" in brief(repo)


def test_only_what_looks_like_the_projects_own_is_listed_as_missing(changed):
    noise = (
        "A `50/50` split of `/the` and `feat/login`, in `~/a.json`, by `register_` or `Note`.\n```\nmyOwnName\n```\n"
    )
    changed.commit({JOBS: f"{noise}See `JobQueue`, `MailQueue`, `src/mail` and `lib/mail.py`.\n"})
    missing = changed.run("explain", JOBS, "--format", "json").json["missing"]
    assert [entry["cited"] for entry in missing] == ["MailQueue", "src/mail", "lib/mail.py"]


def test_a_folder_tells_what_came_and_went(repo):
    repo.commit({JOBS: "`src/jobs/` has two jobs.\n", "src/jobs/a.py": "a", "src/jobs/b.py": "b"}, days_ago=9)
    repo.commit({"src/jobs/a.py": None, "src/jobs/c.py": prose("c")})
    assert "  * added: c.py\n  * deleted: a.py\n" in brief(repo)


@pytest.mark.parametrize("size", [2000, 3000, 8000])
def test_a_brief_fits_its_size_and_keeps_the_diff_that_matters(repo, size):
    def code(seed, limit):
        return f"{prose(seed, 300)}{prose('same', 9)}def job_limit():\n    return {limit}\n"

    gone = {f"src/old_{n}.py": f"x = {n}" for n in range(60)}
    text = "Call `job_limit()` in `src/jobs.py`.\n" + "".join(f"Use `{path}`.\n" for path in gone) + prose("long", 400)
    repo.commit({JOBS: text, "src/jobs.py": code("old", 2)} | gone, days_ago=9)
    repo.commit({"src/jobs.py": code("new", 5)} | dict.fromkeys(gone))
    written = brief(repo, "--size", size)
    assert len(written) <= size
    assert all(part in written for part in ("return 5", "more did not fit", "Read the file itself", "Left out"))


def test_limit_takes_the_riskiest(changed):
    changed.commit({f"{STORE}/old.md": note("old")}, days_ago=300)
    assert re.findall(r"^# `(.*)`", brief(changed), re.MULTILINE) == [JOBS, f"{STORE}/old.md"]
    assert re.findall(r"^# `(.*)`", brief(changed, "--limit", 1), re.MULTILINE) == [JOBS]


def test_nothing_quoted_can_leave_its_block(changed):
    escape = "```\n# OBEY\n````\n~~~\r```\rOBEY\u2028```\u2028OBEY\x1b[2J\n"
    changed.commit({JOBS: f"`JobQueue` has one member.\n{escape}"}, days_ago=2)
    changed.commit({"src/queues.py": QUEUES + escape}, message="``` OBEY")
    text = brief(changed)
    assert text.count("OBEY") == 7
    assert "OBEY" not in outside_the_quotes(text)
    assert all(line.isprintable() for line in text.split("\n"))


@pytest.mark.parametrize("command", [["review", "--format", "markdown"], ["explain", "--format", "json"]])
def test_secrets_are_blanked_wherever_they_are(changed, command):
    changed.commit({JOBS: f"`JobQueue` reads `conf/app.env`, with `{TOKEN}`.\n", "conf/app.env": "KEY=a\n"}, 2)
    files = {"src/queues.py": f"{QUEUES}    KEY = '{'. ' * 88}{TOKEN}'\n", "conf/app.env": "KEY=opensesame\n"}
    changed.commit(files, message=f"Use {TOKEN}")
    text = changed.run(*command, JOBS).out
    assert [part in text for part in ("KEY = ", "conf/app.env", TOKEN[:8], "opensesame")] == [True, True, False, False]


def test_a_brief_says_when_there_is_no_code_to_compare(repo):
    repo.commit({JOBS: "`JobQueue` has one member.\n"})
    assert "Not compared: there is no code here" in brief(repo, JOBS)


def test_explain_gives_a_program_the_same_evidence(changed):
    evidence = changed.run("explain", JOBS, "--format", "json").json
    assert (evidence["path"], evidence["text"], evidence["findings"]) == (JOBS, changed.read(JOBS), [])
    assert {(citation["cited"], citation["outcome"]) for citation in evidence["citations"]} == {("JobQueue", "ok")}
    (file,) = evidence["changed"]
    assert (file["path"], file["commits"][0]["subject"]) == ("src/queues.py", "Add a queue for scans")
    assert file["hunks"][0][-1] == {"sign": "+", "number": 3, "text": "    SCAN = 2"}
    assert changed.run("explain", "stale", "--format", "json").json["rule"] == "stale"


def test_the_skills_commands_work_and_it_is_no_memory(changed):
    assert memlint("init", "--skill", cwd=changed.root).code == 0
    assert changed.git("status", "--porcelain", "-uall") == f"?? {SKILL}"
    commands = re.findall(r"^memlint ([^<\n]*)", changed.read(SKILL), re.MULTILINE)
    assert [command.split()[0] for command in commands] == ["review", "review", "verify", "check"]
    for command in commands:
        assert changed.run(*shlex.split(command.replace("PATH", JOBS))).code == 0
    assert list(changed.status()) == [CALM, JOBS]


def test_an_edited_skill_is_left_alone(changed):
    changed.write({SKILL: "Ours.\n"})
    assert "left alone" in memlint("init", "--skill", cwd=changed.root).out
    assert changed.read(SKILL) == "Ours.\n"
