"""The fixtures, types and arguments that version 0.2 added, each used from a plugin."""

import json
from operator import attrgetter

import pytest

import memlint
from memlint import Agent, Finding, Fix, InstructionFile, LoadLimit, Store, Unread, WrittenLink, rule
from memlint.testing import SampleRepository
from support import NOW, STORE, ago, gone, indexed, note, notes, prose

A, B, INDEX = f"{STORE}/a.md", f"{STORE}/b.md", f"{STORE}/MEMORY.md"
NAMES = """Agent Change ChangedFile Commit ExitCode FileChange Health History InstructionFile Load LoadLimit Markdown
PastLoss Project Repeat Result Sample StartLoad StoreCount StoreHistory Unread WrittenLink first_few iso_time plural
printable redact"""


def fields(value, kind, names):
    assert isinstance(value, kind)
    return attrgetter(*names.split())(value)


def test_the_names_are_there():
    assert all(getattr(memlint, name) for name in NAMES.split())


def test_the_functions(token):
    assert (memlint.plural(3, "memory", many="memories"), memlint.plural(count=1, noun="file")) == (
        "3 memories",
        "1 file",
    )
    assert memlint.first_few(names=list("abcde")) == "a, b, c and 2 more"
    assert memlint.iso_time(moment=NOW) == "2026-06-01T12:00:00Z"
    assert memlint.printable(text="a\n\x1b[2J").isprintable() and token not in memlint.redact(text=f"Use {token}")


def test_history(repo, ask):
    first = repo.commit({A: note()}, days_ago=2, message="Write it")
    last = repo.move(A, B)

    def question(history):
        assert isinstance(history, memlint.History) and not history.is_shallow
        newest, oldest = history.commits
        described = fields(newest, memlint.Commit, "id time is_merge")
        assert (described, list(newest.parents), oldest.subject) == ((last, NOW, False), [first], "Write it")
        assert sorted(change.path for change in newest.changes) == [A, B]
        *_, added = history.changes(path=B)
        assert fields(added, memlint.FileChange, "commit.id path old") == (first, A, None)
        return set(history.names(path=B)), history.read(version=added.new)

    assert ask(question) == {".": ({A, B}, note().encode())}


def test_change(repo, ask):
    repo.commit({A: note(), "code.py": "old\n"})
    repo.stage({A: None, B: note(), "code.py": "new\n"})

    def question(change, has_base):
        assert has_base and isinstance(change, memlint.Change) and change.base.text(path="code.py") == "old\n"
        assert (change.old_name(path=B), change.diff(path="code.py").split()[-2:]) == (A, ["-old", "+new"])
        return list(change.paths), list(change.added), list(change.deleted)

    assert ask(question, "--staged") == {".": ([A, B, "code.py"], [B], [A])}
    assert (ask(question), ask(lambda has_base: has_base)) == ({}, {".": False})


def test_a_tree_with_proposed_files(repo, ask):
    repo.commit({A: note()})

    def question(tree):
        proposed = tree.with_files(files={A: None, B: b"New.\n"})
        return list(proposed.paths), proposed.text(B), list(tree.paths)

    assert ask(question) == {".": ([B], "New.\n", [A])}


def test_markdown_and_the_columns_of_links(repo, ask):
    text = "---\ntype: user\n---\nRun `make` on [b](b.md).\n```\ncode\n```\n"
    repo.commit({A: text})
    markdown, link = ask(lambda memory, links: (memory.markdown, *links))[A]
    assert fields(markdown, memlint.Markdown, "text body_line") == (text, 4) and 6 in markdown.code_lines
    assert [(span.text, span.line, span.column) for span in markdown.code_spans] == [("make", 4, 5)]
    assert fields(markdown.links[0], WrittenLink, "line target start end") == (4, "b.md", 14, 23)
    assert markdown.links[0].kind
    assert fields(link, memlint.Link, "column end_column is_import is_doubtful") == (15, 24, False, False)


def test_store_history_and_the_level_of_a_loss(repo, ask):
    first, last = repo.commit(notes(10), days_ago=2), repo.commit(gone(notes(8)))
    history, (loss,) = ask(lambda store_history, losses: (store_history, losses.wipes()))["."]
    assert isinstance(history, memlint.StoreHistory) and (loss.level, loss.is_rewrite) == ("error", False)
    samples = [fields(sample, memlint.Sample, "commit.id files change") for sample in history.series[STORE]]
    assert samples == [(first, 10, 10), (last, 2, -8)]
    (past,) = history.losses
    assert fields(past, memlint.PastLoss, "rule loss.path commit.id outcome") == ("wipe", STORE, last, "open")
    assert "10" in past.in_brief


def test_survey_and_usage_cover(repo, ask):
    log = "".join(json.dumps({"path": A, "time": ago(days)}) + "\n" for days in (30, 0))
    repo.commit({A: note(type="project"), "log.jsonl": log}, days_ago=30)

    def question(survey, usage_cover):
        (health,) = survey
        assert usage_cover.strip() and health.salience_on(health.now.date()) == health.salience.value
        return fields(health, memlint.Health, "memory.path age_days age.verified standing.pinned recall.count expiry")

    assert ask(question, "--usage", "log.jsonl") == {".": (A, 30, None, False, 2, None)}


def test_start_loads_and_load_limit(repo, ask):
    commit = repo.commit(indexed({A: note()}), days_ago=40)
    (load,) = ask(lambda start_loads: start_loads)["."]
    assert fields(load, memlint.StartLoad, "agent recent_growth") == ("Claude Code", 0)
    assert dict(load.files) == {INDEX: load.characters}
    assert [(past.id, total) for past, total in load.past] == [(commit, load.characters)]
    assert ask(lambda load_limit: load_limit and load_limit.agent) == {A: None, INDEX: "Claude Code"}


def test_a_load_limit_measures():
    limit = LoadLimit("Quill", 100, 2, unit="bytes", head=1, tail=0)
    load = limit.measure(text="a\nb\nc\nd\n", options={})
    assert fields(load, memlint.Load, "share excess") == (2, [3, 4])
    assert LoadLimit(agent="Quill", characters=4, lines=9, unit="code points").measure("éé", {}).share == 0.5


def test_uncounted_secrets(repo, ask, token):
    repo.commit({"CLAUDE.md": f"@config.json\n{note()}", "config.json": f'"{token}"'})
    found = ask(lambda uncounted_secrets: {path: [s[0] for s in held] for path, held in uncounted_secrets.items()})
    assert found["."]["config.json"] == [1]


def test_an_agent(repo, ask, plugin):
    class Quill(Agent):
        name, layout, rank, store_folders = "Quill", "quill", 0, (".quill",)

        def stores(self, tree):
            roles = {"rewritten": [".quill/a.md"], "entry_separator": "§", "holds_instructions": False}
            yield Store(".quill", "quill", tree.markdown(".quill"), **roles)

        def adopt(self, tree, folder):
            return Store(folder, "quill", tree.markdown(folder)) if folder == "spare" else None

        def load_limits(self, store, tree):
            return {".quill/a.md": LoadLimit("Quill", 10)}

        def links(self, markdown):
            return [WrittenLink(1, "absent.md", 0, 1, "link")] if "GO" in markdown.text else []

        def instruction_files(self, tree):
            yield InstructionFile("QUILL.md", at_start=True, globs=(), globs_line=None, limit=LoadLimit("Quill", 5))

        def imports(self, markdown):
            return [WrittenLink(1, "more.md", 0, 1, "import")] if "TAKE" in markdown.text else []

        def unread(self, tree, stores, was_held):
            yield Unread(".quill/a.md", "is never read", "move it", line=1, is_doubtful=not was_held([".quill/*"]))

        def local_files(self, tree):
            return ["quill.local"]

    repo.commit({".quill/a.md": f"GO\n{note()}", "QUILL.md": f"TAKE\n{note(1)}", "quill.local": "", "spare/b.md": "B."})
    agents = {"memlint_agents": [Quill()]}
    found = repo.check("load-limit or broken-link or not-loaded or local-only", *plugin(**agents)).findings
    assert {(finding["rule"], finding["path"]) for finding in found} >= {
        *((name, path) for name in ("load-limit", "broken-link") for path in (".quill/a.md", "QUILL.md")),
        ("not-loaded", ".quill/a.md"),
        ("local-only", "quill.local"),
    }
    stores = ask(lambda store: (list(store.rewritten), store.entry_separator, store.holds_instructions), **agents)
    assert stores[".quill"] == ([".quill/a.md"], "§", False) and stores["."][2]
    assert ask(lambda store: store.layout, "spare", **agents)["spare"] == "quill"


def test_an_agents_logs(repo, ask, plugin, tmp_path):
    class Quill(Agent):
        layout = "quill"

        def stores(self, tree):
            yield Store("notes", "quill", tree.markdown("notes"))

        def logs_in_tree(self, store):
            return [["absent.jsonl"], ["reads.jsonl"]]

        def logs_on_machine(self, project):
            assert isinstance(project, memlint.Project) and project.root in project.checkouts
            return [tmp_path / f"{store.path}.jsonl" for store in project.stores]

        def logged_name(self, logged, store):
            return logged.removeprefix("/quill/")

    def read(days):
        return json.dumps({"path": "/quill/a.md", "time": ago(days)}) + "\n"

    repo.commit({"notes/a.md": note(), "reads.jsonl": read(1)}, days_ago=9)
    assert ask(lambda recall: recall.count, memlint_agents=[Quill()]) == {"notes/a.md": 1}
    (tmp_path / "notes.jsonl").write_text(read(3))
    assert repo.run("usage", "import", *plugin(memlint_agents=[Quill()])).code == 0
    assert ask(lambda recall: recall.count, memlint_agents=[Quill()]) == {"notes/a.md": 2}
    plain = Agent()
    assert plain.memory_folder(project=tmp_path) is None and not plain.projects_in(folder=tmp_path)
    assert not plain.touched_files(tool="Read", arguments={}, cwd="/") and not plain.usage_readers


def test_the_policy_of_a_rule_and_the_columns_of_a_finding(repo, plugin):
    @rule("mine", level="note", review_weight=9, tell_agent=True, affected_by=["*.py"])
    def mine(memory):
        yield Finding("found", line=1, column=2, end_column=5)

    repo.commit({A: note()})
    (queued,) = repo.run("review", "--format", "json", "-k", "mine", *plugin(mine)).json["queue"]
    assert [(found["column"], found["end_column"]) for found in queued["findings"]] == [(2, 5)]


def test_a_reporter_with_fixtures(repo, plugin):
    @rule("mine", level="error")
    def mine(memory, *, most: int = 3):
        yield Finding("found", line=1, column=2, end_column=5, remedy="edit it")

    def reporter(report, today):
        (found,) = report.new
        assert fields(found, memlint.Result, "column end_column place fact remedy") == (
            2,
            5,
            f"{A}:1",
            "found",
            "edit it",
        )
        assert (found.source, found.is_loss, report.fails(found)) == ("First.", False, True) and found.key
        assert (report.root, report.scope, report.is_about_a_change) == (repo.root.resolve(), "all", False)
        assert (list(report.deleted), list(report.crashes), report.options["mine"]) == ([B], [], {"most": 3})
        assert list(fields(report.stores[0], memlint.StoreCount, "selected")) == [A]
        (check,) = report.checks()
        assert attrgetter("path", "rule", "findings", "skip", "crash")(check) == (A, "mine", [found], None, None)
        assert mine in report.rules and report.subject and report.seconds >= 0
        assert (report.style.verbosity, report.style.colour) == (0, False) and report.style.width
        assert isinstance(report.exit_code, memlint.ExitCode)
        return f"{today}\n"

    repo.commit({A: "First.\n", B: prose("b")})
    repo.write({B: None})
    outcome = repo.run("check", "-k", "mine", "--format", "mine", *plugin(mine, memlint_reporters={"mine": reporter}))
    assert (outcome.code, outcome.out) == (1, "2026-06-01\n"), outcome.err


def test_a_plugins_fixture_does_not_replace_a_newer_one(repo, plugin):
    repo.commit({A: f"{prose('a')}</invoke>\n"})
    assert repo.check("repetition", *plugin(memlint_fixtures={"tool_call_fragments": lambda memory: []})).paths == [A]


@pytest.mark.parametrize("own", [False, True])
def test_a_sample_repository(memlint_repo, tmp_path, own):
    sample = SampleRepository(root=tmp_path / "own", now=NOW) if own else memlint_repo
    commit = sample.commit(files={A: note()}, days_ago=100, message="Write it")
    assert sample.git("log", "--format=%H %s") == f"{commit} Write it"
    assert [found.path for found in sample.check(rule="stale")] == [A] and not sample.check("stale", days=200)
    sample.stage(files={B: note("b", expires="2020-01-01")})
    sample.write(files={B: None})
    assert [found.path for found in sample.check("expired", staged=True)] == [B]
    assert not sample.check("stale", base=commit) and sample.report("low-salience").skipped


def test_a_likely_fix_to_another_file_and_a_cause(repo, plugin):
    fix = Fix(1, "Old", "New", path=B)

    @rule("mine")
    def mine(store):
        yield Finding("found", unsafe_fix=fix, cause="one slip")

    def reporter(report):
        return repr([(found.fix, found.unsafe_fix == fix, found.cause) for found in report.findings])

    repo.commit({A: note(), B: "Old.\n"})
    check = ("check", "-k", "mine", *plugin(mine, memlint_reporters={"mine": reporter}))
    assert repo.run(*check, "--fix", "--format", "mine").out == "[(None, True, 'one slip')]"
    assert (repo.read(B), repo.check("mine", *check[3:]).findings[0]["fix"]) == ("Old.\n", "unsafe")
    repo.run(*check, "--fix", "--unsafe-fixes")
    assert repo.read(B) == "New.\n"


def test_what_became_of_a_links_target(repo, ask):
    repo.commit(indexed({A: note("a"), B: note("b")}), days_ago=9)
    commit = repo.commit({B: None})
    _, link = ask(lambda links: links)[INDEX]
    assert (link.removed_in.id, list(link.successors), link.unsafe_fix.line) == (commit, [], 2)


def test_what_the_loss_rules_ask_of_losses(repo, ask):
    repo.commit(notes(10), days_ago=2)
    repo.stage(gone(notes(8)))

    def question(losses):
        (loss,) = losses.to_report(name="wipe", min_files=3)
        assert loss.when and not any(fields(loss, memlint.Loss, "is_note is_old is_on_disk is_binary"))
        return losses.flags, losses.unguarded(needs_text=True), list(losses.accepted())

    assert ask(question, "--staged") == {".": (" --staged", "", [])}
    repo.run("accept", "--staged", "--reason", "Obsolete")
    (decision,) = ask(lambda losses: losses.accepted(), "--staged")["."]
    assert (decision.kind, sorted(decision.paths), decision.reason) == ("accept", list(notes(8)), "Obsolete")
    assert (repo.root / decision.file).is_file()


def test_where_an_age_came_from_and_what_a_change_did(repo, ask):
    text = f"See `src/auth.js`.\n\n{prose('a', 6)}\n{prose('a', 6)}"
    commit = repo.commit({A: text, "src/auth.js": prose("auth"), "src/main.js": prose("main")}, days_ago=9)
    source, basis = ask(lambda age: (age.source, age.basis))[A]
    assert commit[:7] in source and basis == "git"
    repo.stage({A: f"{text}\n{prose('a', 6)}", "src/auth.js": None})
    (dead,), (repeat,) = ask(lambda dead_paths, repeats: (dead_paths, repeats), "--staged")[A]
    assert dead.is_uncommitted and repeat.has_grown


@pytest.mark.parametrize("effect", ["cut", "skipped", "rejected", "full", "unknown"])
def test_the_effect_of_a_load_limit(effect):
    limit = LoadLimit("Quill", lines=2, effect=effect)
    assert limit.effect == effect and "3" in limit.measure("a\nb\nc", {}).size


def test_the_exit_codes():
    codes = {"PASSED": 0, "FAILED": 1, "USAGE": 2, "BUG": 3, "NO_MEMORIES": 5}
    assert {name: memlint.ExitCode[name] for name in codes} == codes


def test_commands_in_a_report_can_be_pasted(repo, plugin):
    @rule("mine")
    def mine(memory):
        yield Finding("found", remedy="edit PATH")

    def reporter(report):
        assert not report.stores[0].holds_instructions and "-p contract_plugin" in report.pasteable("`memlint check`")
        return f"{report.typed_root} {report.findings[0].own_remedy}"

    repo.commit({A: note()})
    outcome = repo.run("check", "-k", "mine", "--format", "mine", *plugin(mine, memlint_reporters={"mine": reporter}))
    assert outcome.out == f". edit {A}", outcome.err


def test_a_reporter_sees_a_crash(repo, plugin):
    @rule("mine")
    def mine(memory):
        raise KeyError("lost")

    def reporter(report):
        (crash,) = report.crashes
        return f"{crash.rule} {crash.path} {'KeyError' in crash.traceback}\n"

    repo.commit({A: note()})
    flags = plugin(mine, memlint_reporters={"own": reporter})
    assert repo.run("check", "-k", "mine", "--format", "own", *flags).out == f"mine {A} True\n"
