import ast
import re
import subprocess
import sys
from datetime import datetime

import pytest

import memlint as api
from support import PROJECT, Repo, gone, memlint, note, notes, snippet

PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").glob("*.md"))]


def test_the_page_of_rules_is_current():
    made = subprocess.run([sys.executable, PROJECT / "docs/generate_rules.py"], capture_output=True, text=True).stdout
    assert (PROJECT / "docs/rules.md").read_text() == made, "run `make docs`"
    assert made.count("\n## ") == made.count("\nExample: ") == made.count("\nRemedy: ")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_the_readme_lists_every_page(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
    assert [link for link in re.findall(r"\]\(([^)#:]+)[#)]", prose) if not (page.parent / link).exists()] == []
    assert page.name == "README.md" or f"(docs/{page.name})" in PAGES[0].read_text("utf-8")


def test_the_readmes_output_is_the_demos(tmp_path):
    def without_dates(text):
        return re.sub(r"\b[0-9a-f]{7}\b|\d{4}-\d\d-\d\d|[\d.]+s\b|=+", "", text).splitlines()

    printed = without_dates(memlint("demo", tmp_path / "shop", cwd=tmp_path).out)
    assert [line for line in without_dates(snippet("README.md", "wipe:")) if line not in [*printed, "..."]] == []


def test_the_built_in_rules_and_reporters_use_only_what_the_api_page_names():
    types = [value for name in api.__all__ if isinstance(value := getattr(api, name), type)]
    members = {name for kind in types for name in (*vars(kind), *getattr(kind, "__annotations__", ()))}
    files = [*(PROJECT / "rules").rglob("*.py"), *(PROJECT / "memlint/reporters").rglob("*.py")]
    nodes = (node for file in files for node in ast.walk(ast.parse(file.read_bytes())))
    used = {node.attr for node in nodes if isinstance(node, ast.Attribute) and not node.attr.startswith("_")}
    code = " ".join(re.findall(r"`[^`\n]+`", (PROJECT / "docs/api.md").read_text("utf-8")))
    assert (used & members).difference(re.findall(r"\w+", code), dir(str), dir(datetime)) == set()


def test_every_name_that_the_api_page_gives_is_pinned():
    pinned = set(re.findall(r"\w+", "".join(f.read_text("utf-8") for f in (PROJECT / "tests/contract").glob("*.py"))))
    spans = re.findall(r"`([^`\n]+)`", (PROJECT / "docs/api.md").read_text("utf-8"))
    assert set(filter(str.isidentifier, (span.partition("(")[0] for span in spans))) - pinned == set()


def test_the_sample_config_is_valid(repo):
    files = {
        "notes/agent/a.md": note(),
        "logs/recall.jsonl": "",
        "memlint.toml": snippet("docs/configuration.md", "stores"),
    }
    repo.commit(files, days_ago=70)
    assert repo.check().verdicts == [("stale", "error")]


def test_the_cron_line_speaks_only_of_a_loss(home):
    workspace, line = Repo.create(home / "agent-workspace"), snippet("docs/healthy.md", "agent-workspace")
    workspace.commit(notes(10), days_ago=200)
    assert workspace.attempt("sh", "-c", line).out == ""
    workspace.write(gone(notes(8)))
    assert "wipe:" in workspace.attempt("sh", "-c", line).out
