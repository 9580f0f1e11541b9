"""Claims about one file or folder that it has since outgrown."""

import json

import pytest

from support import STORE

NOTE = f"{STORE}/code.md"


def after_a_change(repo, rule, text, before, after):
    repo.commit({NOTE: f"{text}\n", "main.py": "a = 1\n", **before}, days_ago=9)
    assert repo.check(rule).findings == []
    commit = repo.commit(after)
    findings = repo.check(rule).findings
    assert all(finding["data"]["commit"] == commit for finding in findings)
    return [(finding["level"], finding["data"]["cited"], finding["data"].get("now")) for finding in findings]


@pytest.mark.parametrize(
    ("text", "is_false"),
    [
        ("`parse_order` is in `shop/cart.py`.", True),
        ("`parse_order()` は `cart.py` にある", True),
        ("## Cart\n\n**File:** `shop/cart.py`\n\n| name | job |\n|---|---|\n| parse_order | reads |", True),
        ("## `shop/cart.py`\n\n## Orders\n\nCall `parse_order`.", False),
        ("Totals are in `shop/cart.py`. Orders go through `parse_order`.", False),
        ("`parse_order` is in `shop/cart.py` or `shop/orders.py`.", False),
        ("`parse_order` is in `main.py`.", False),
    ],
)
def test_a_name_that_left_the_file_which_the_memory_gives_it(repo, text, is_false):
    function = "def parse_order():\n    pass\n"
    before = {"shop/cart.py": f"total = 1\n{function}", "shop/orders.py": "b = 1\n"}
    after = {"shop/cart.py": "total = 1\n", "shop/orders.py": function}
    assert after_a_change(repo, "dead-literal", text, before, after) == [("warning", "parse_order", None)] * is_false


def test_a_variable_that_a_file_may_read_through_a_constant_is_a_note(repo):
    before = {"db.py": 'url = getenv("SHOP_DB_URL")\n'}
    after = {"db.py": "url = getenv(URL)\n", "names.py": 'URL = "SHOP_DB_URL"\n'}
    found = after_a_change(repo, "dead-literal", "`db.py` reads `SHOP_DB_URL`.", before, after)
    assert found == [("note", "SHOP_DB_URL", None)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("`jobs/` (3 jobs)", [("warning", "3 jobs", "4")]),
        ("- `jobs/`: 3 Dateien", [("warning", "3 Dateien", "4")]),
        ("`test_cart.py` (3 tests)", [("warning", "3 tests", "4")]),
        ("In `queues.py`, `QUEUES` (3 names)", [("warning", "3 names", "4")]),
        ("`jobs/` (9 retries)", []),
        ("`jobs/` (3+ jobs)", []),
    ],
)
def test_a_count_that_was_right_and_is_not(repo, text, expected):
    def files(names):
        return {
            "jobs/__init__.py": "",
            **{f"jobs/{name}.py": f"{name} = 1\n" for name in names},
            "test_cart.py": "".join(f"def test_{name}():\n    pass\n" for name in names),
            "queues.py": f"QUEUES = {list(names)}\n",
        }

    assert after_a_change(repo, "changed-value", text, files("abc"), files("abcd")) == expected


@pytest.mark.parametrize(
    ("text", "now", "is_false"),
    [
        ("```python\ndef send_mail(to: str, body: str):\n```", "message: Message", True),
        ("```python\ndef send_mail(\n    to: str,\n    body: str,\n):\n```", "to: User, body: str", True),
        ("Call `send_mail(to, body)`.", "to: str, body: str, sender: str", True),
        ("Call `send_mail(to, body)`.", "to: str, body: str, sender: str = ''", False),
        ("Call `send_mail(to, body)`.", "address: str, text: str", False),
        ("Call `send_mail(to, ...)`.", "message: Message", False),
        ("Call `send_mail(a, b, c, d)`.", "message: Message", False),
    ],
)
def test_a_signature_that_changed(repo, text, now, is_false):
    before, after = ({"mail.py": f"def send_mail({taken}):\n    pass\n"} for taken in ("to: str, body: str", now))
    expected = [("warning", "send_mail", f"send_mail({now})")] * is_false
    assert after_a_change(repo, "changed-value", text, before, after) == expected


@pytest.mark.parametrize(
    ("text", "status", "is_false"),
    [
        ("Scripts are in Bash (ADR-5).", "Superseded by ADR-009", True),
        ("Scripts are in Bash (ADR-5).", "Superseded in part by ADR-009", False),
        ("Scripts are in Bash (ADR-5), but see ADR-009.", "Superseded by ADR-009", False),
    ],
)
def test_a_decision_that_was_superseded(repo, text, status, is_false):
    before, after = ({"docs/adr/0005-bash.md": f"# Bash\n\n## Status\n\n{said}\n"} for said in ("Accepted", status))
    assert after_a_change(repo, "outdated-status", text, before, after) == [("note", "ADR-5", "ADR-009")] * is_false


@pytest.mark.parametrize(
    ("text", "build", "is_false"),
    [
        ("`npm run build` fails on Windows because it uses `cp`.", "tsc && node copy.js", True),
        ("`npm run build` fails on Windows because it uses `cp`.", "tsc -b && cp a b", False),
        ("`npm run build` fails if `a` is missing, because of `cp`.", "tsc && node copy.js", False),
    ],
)
def test_a_failure_whose_cause_was_taken_out(repo, text, build, is_false):
    before, after = ({"package.json": json.dumps({"scripts": {"build": run}})} for run in ("tsc && cp a b", build))
    expected = [("warning", "npm run build", None)] * is_false
    assert after_a_change(repo, "outdated-status", text, before, after) == expected


@pytest.mark.parametrize(
    ("line", "gone"),
    [
        ("- `materials/` holds `targets/profiles/`.", "targets/profiles/a.json"),
        ("A spec goes in `docs/specs/dNN_name_spec.md`.", "docs/specs/d01_cart_spec.md"),
    ],
)
def test_a_path_inside_the_entry_s_folder_or_with_a_placeholder_is_no_warning(repo, line, gone):
    repo.commit({NOTE: f"{line}\n", gone: "old\n", "docs/a.py": "a\n", "materials/targets/profiles/b.json": "{}\n"})
    repo.commit({gone: None})
    assert [finding for finding in repo.check("dead-path").findings if finding["level"] != "note"] == []


def test_making_an_object_does_not_define_its_class(repo):
    before, after = {"App.java": "default: throw new VendorError(code);\n"}, {"App.java": "default: break;\n"}
    assert after_a_change(repo, "dead-symbol", "The library raises `VendorError`.", before, after) == []


def test_a_project_whose_only_code_is_its_manifest(repo):
    project = '[project]\nname = "shop"\nrequires-python = ">={}"\n'.format
    repo.commit({NOTE: "Needs Python 3.9+.\n", "pyproject.toml": project("3.9")}, days_ago=9)
    repo.commit({"pyproject.toml": project("3.12")})
    assert [finding["data"]["now"] for finding in repo.check("changed-value").findings] == ["3.12"]


def test_a_count_in_a_report_of_finished_work_is_a_note(repo):
    before, after = {f"jobs/{name}.py": name for name in "abc"}, {"jobs/d.py": "d"}
    text = "Shipped in PR #47. All is green.\nNew: `jobs/` (3 jobs)."
    assert after_a_change(repo, "changed-value", text, before, after) == [("note", "3 jobs", "4")]


def test_an_old_version_beside_the_present_one_is_left_alone(repo):
    before, after = ({"package.json": json.dumps({"dependencies": {"svelte": pin}})} for pin in ("4.0.0", "5.0.0"))
    repo.commit({"main.py": "a = 1\n", **before}, days_ago=9)
    repo.commit({NOTE: "Uses Svelte 5, so do not write Svelte 4.\n", **after})
    assert repo.check("changed-value").findings == []


def test_a_class_s_member_that_only_settings_spoke_of_is_a_note(repo):
    before, after = {"tips.yaml": "tip: mind `Date.prototype.getHours`\n"}, {"tips.yaml": "tip: none\n"}
    found = after_a_change(repo, "dead-literal", "It uses `Date.prototype.getHours()`.", before, after)
    assert [level for level, *_ in found] == ["note"]


def test_an_archived_memory_is_not_offered_as_a_new_name(repo):
    old, text = f"{STORE}/old.md", "Deploys go out on Fridays.\n"
    repo.commit({NOTE: f"The steps are in `{old}`.\n", old: text, "main.py": "a = 1\n"}, days_ago=9)
    repo.commit({old: None, f".memlint/archive/{old}.archived": text})
    [finding] = repo.check("dead-path").findings
    assert "was archived" in finding["message"]
    assert (finding["fix"], finding["data"].get("successors")) == (None, None)


def test_a_name_that_a_file_may_export_from_another_is_a_note(repo):
    definition = "export type OrderLine = {};\n"
    after = {"index.ts": "export * from './orders';\n", "orders.ts": definition}
    found = after_a_change(repo, "dead-literal", "`OrderLine` is in `index.ts`.", {"index.ts": definition}, after)
    assert found == [("note", "OrderLine", None)]


@pytest.mark.parametrize(("now", "count"), [("to: list[str] | None", 0), ("to: set[str] | None", 1)])
def test_another_spelling_of_a_type_is_the_same_signature(repo, now, count):
    stated = "to: Optional[List[str]]"
    before, after = ({"mail.py": f"def send_mail({taken}):\n    pass\n"} for taken in (stated, now))
    assert len(after_a_change(repo, "changed-value", f"Call `send_mail({stated})`.", before, after)) == count
