"""Every hook, with the values that it is given and those that it gives back."""

import json
from datetime import date, timedelta

import pytest

from memlint import Finding, LogFile, Report, Salience, Skip, Store, UsageEvent, UsageLog, UsageReader, rule
from support import NOW, STORE, ago, note

A, B = f"{STORE}/a.md", f"{STORE}/b.md"


@pytest.fixture(autouse=True)
def memory_file(repo):
    repo.commit({A: note("a", type="project")}, days_ago=10)


@pytest.fixture(params=["by position", "by keyword"])
def build(request):
    """Call with these arguments, in the order given."""
    return lambda make, **named: make(**named) if request.param == "by keyword" else make(*named.values())


def test_rules_and_fixtures(repo, plugin):
    @rule("mine")
    def mine(shout, today):
        yield Finding(f"{shout} {today}")

    fixtures = {"shout": lambda memory: memory.type.upper(), "today": lambda: "replaced"}
    (found,) = repo.check("mine", *plugin(memlint_rules=[mine], memlint_fixtures=fixtures)).findings
    assert (found["path"], found["message"]) == (A, "PROJECT replaced")


def test_layouts(repo, ask, build):
    repo.commit({f"brain/{name}.md": note(name) for name in "abcd"} | {"diary/a.md": note("diary")})
    roles = {"always_loaded": ["brain/b.md"], "durable": ["brain/c.md"], "guarded": ["brain/d.md"]}

    def layout(tree):
        yield build(Store, path="diary", layout="plain", files=tree.markdown("diary"))
        yield Store("brain", "mine", tree.markdown("brain"), index="brain/a.md", **roles)

    def question(store):
        return store.layout, store.count, store.index, {role: list(getattr(store, role)) for role in roles}

    found = ask(question, memlint_layouts=[layout])
    assert found["brain"] == ("mine", 4, "brain/a.md", roles)
    assert found["diary"] == ("plain", 1, None, {role: [] for role in roles})


def test_usage_readers(repo, ask, build):
    repo.write({"mine.log": f"MINE\n{A}"})
    seen = []

    def read(file):
        with file.open() as stream:
            text = stream.read()
        seen.append((isinstance(file, LogFile), file.name, file.head, file.path.resolve()))
        event = build(UsageEvent, path=text.decode().split()[1], time=NOW - timedelta(days=2), event="ignored")
        log = build(UsageLog, events=[event, UsageEvent(A, NOW)])
        assert (log.events[0].path, log.events[0].time.day, log.events[0].event) == (A, 30, "ignored")
        return log

    reader = build(UsageReader, name="mine", recognises=lambda file: file.head.startswith(b"MINE"), read=read)
    found = ask(
        lambda recall: (recall.count, recall.ignored, list(recall.days)),
        *("--usage", "mine.log"),
        memlint_usage_readers=[reader],
    )
    assert found == {A: (2, 1, [date(2026, 5, 30), date(2026, 6, 1)])}
    assert set(seen) == {(True, "mine.log", f"MINE\n{A}".encode(), (repo.root / "mine.log").resolve())}


def test_a_reader_comes_before_the_built_in_ones_and_may_refuse_a_log(repo, plugin):
    def read(file):
        raise ValueError("it is torn")

    repo.write({"log.jsonl": json.dumps({"path": A, "time": ago(1)})})
    flags = plugin(memlint_usage_readers=[UsageReader("my-format", lambda file: True, read)])
    outcome = repo.check("stale", "--usage", "log.jsonl", *flags)
    assert outcome.code == 2 and "it is torn" in outcome.err and "my-format" in outcome.err


def test_salience_models(repo, ask, build):
    log = json.dumps({"path": A, "time": ago(1)})
    repo.commit({B: note("b", type="user"), "memlint.toml": 'salience_model = "mine"', "log.jsonl": log})

    def model(memory, age, recall, half_life_days, today):
        reason = f"{memory.type} {age.created.date()} {today}"
        return build(Salience, value=recall.count / 4, half_life_days=half_life_days, reason=reason)

    found = ask(
        lambda salience: (salience.value, salience.half_life_days, salience.reason),
        *("--usage", "log.jsonl"),
        memlint_salience_models={"mine": model},
    )
    assert found == {A: (0.25, 30, "project 2026-05-22 2026-06-01"), B: (0, None, "user 2026-06-01 2026-06-01")}
    assert Salience(1.0, None).value == 1


def test_reporters(repo, plugin):
    base = repo.git("rev-parse", "HEAD")
    repo.commit({B: note("b"), "empty.jsonl": ""})

    @rule("mine", level="error")
    def mine(memory, recall):
        yield Finding("found", line=1, data={"n": 1})

    @rule("unsure")
    def unsure(tree):
        raise Skip("no evidence")

    def reporter(report):
        assert isinstance(report, Report)
        assert (report.now, report.base, report.exit_code) == (NOW, base, 1)
        assert [(s.path, s.layout, s.files, s.at_base) for s in report.stores] == [(STORE, "claude", 2, 1)]
        assert sorted((f.path, f.existing, f.rule, f.level, f.line, f.message, f.data) for f in report.findings) == [
            (A, True, "mine", "error", 1, "found", {"n": 1}),
            (B, False, "mine", "error", 1, "found", {"n": 1}),
        ]
        assert [(skip.rule, skip.reason) for skip in report.skipped] == [("unsure", "no evidence")]
        assert any("empty.jsonl" in notice for notice in report.notices)
        counts = {"passed": 0, "errors": 1, "warnings": 0, "notes": 0, "existing": 1, "skipped": 1}
        assert counts.items() <= report.summary.items()
        return "my report\n"

    flags = plugin(mine, unsure, memlint_reporters={"mine": reporter})
    outcome = repo.run(
        "check", "-k", "mine or unsure", "--base", base, "--usage", "empty.jsonl", "--format", "mine", *flags
    )
    assert (outcome.code, outcome.out) == (1, "my report\n"), outcome.err
