import json

import pytest

from memlint.checks.claims.manifests.readers import declarations_in, is_manifest
from support import STORE, notes

NOTE = f"{STORE}/stack.md"
POM = (
    '<project xmlns="http://maven.apache.org/POM/4.0.0"><properties><v>2.4.0</v></properties><dependencies><dependency>'
    "<groupId>org.acme</groupId><artifactId>NAME</artifactId><version>${v}</version></dependency></dependencies></project>"
)
MANIFESTS = {
    "package.json": '{\n"devDependencies": {\n"NAME": "^2.4.0"}}',
    "pnpm-workspace.yaml": "catalog:\n  NAME: ^2.4.0\n",
    "pyproject.toml": '[project]\ndependencies = ["NAME[fast]>=2.4.0,<9"]\n',
    "requirements/dev.txt": "-r base.txt\nNAME==2.4.0  # pinned\n",
    "Pipfile": '[packages]\nNAME = "==2.4.0"\n',
    "setup.cfg": "[options]\ninstall_requires =\n  NAME==2.4.0\n",
    "setup.py": 'setup(install_requires=["NAME==2.4.0"])\n',
    "Cargo.toml": '[workspace.dependencies]\nNAME = { version = "2.4.0" }\n',
    "go.mod": "module shop\n\nrequire (\n\tgithub.com/acme/NAME/v2 v2.4.0\n)\n",
    "app/build.gradle.kts": 'dependencies {\n  implementation("org.acme:NAME:2.4.0")\n}\n',
    "gradle/libs.versions.toml": '[libraries]\nlib = { module = "org.acme:NAME", version = "2.4.0" }\n',
    "pom.xml": POM,
    "Gemfile": "gem 'NAME', '~> 2.4.0'\n",
    "Shop/Shop.csproj": '<Project><ItemGroup><PackageReference Include="NAME" Version="2.4.0"/></ItemGroup></Project>',
}
EVERY_FILE = [*MANIFESTS, "Makefile", "justfile", "Taskfile.yml", "global.json", ".tool-versions", "mise.toml"]


@pytest.mark.parametrize("path", MANIFESTS)
def test_each_manifest_shows_a_new_version_and_a_dropped_library(repo, path):
    text = MANIFESTS[path]
    repo.commit({"a.py": "a\n"}, days_ago=10)
    repo.commit({NOTE: "- Forms use `formik`.\n- Formik 2.4\n", path: text.replace("NAME", "formik")}, days_ago=9)
    assert repo.check("dead-dependency or changed-value").findings == []
    raised = repo.commit({path: text.replace("NAME", "formik").replace("2.4.0", "3.1.0")}, days_ago=5)
    [finding] = repo.check("dead-dependency or changed-value").findings
    assert (finding["rule"], finding["level"], finding["line"]) == ("changed-value", "warning", 2)
    assert (finding["data"]["now"], finding["data"]["commit"]) == ("3.1.0", raised)
    dropped = repo.commit({path: text.replace("NAME", "other"), ".gitignore": "formik\n"})
    found = repo.check("dead-dependency or changed-value or dead-literal or dead-symbol").findings
    assert [(f["rule"], f["level"], f["data"]["commit"]) for f in found] == [
        ("dead-dependency", "warning", dropped)
    ] * 2


@pytest.mark.parametrize(
    ("path", "text", "runtime", "version"),
    [
        ("global.json", '// Pinned.\n{"$schema": "a://b", /* "x" */ "sdk": {"version": "8.0.1"}}', ".NET", "8.0.1"),
        (".nvmrc", "  # Pinned.\n  \n20.1 # for the build\n", "node", "20.1"),
        ("setup.cfg", "[options]\npython_requires = >=3.9  # checked\n", "python", ">=3.9"),
        ("setup.cfg", '[options]\npython_requires = ">=3.9"  # checked\n', "python", ">=3.9"),
    ],
)
def test_comments_and_quotes_are_no_part_of_a_version(path, text, runtime, version):
    assert declarations_in(path, text.encode()) == [("runtime", runtime, version)]


@pytest.mark.parametrize("path", MANIFESTS)
def test_a_manifest_saved_on_windows_reads_the_same(path):
    text = MANIFESTS[path]
    assert declarations_in(path, text.replace("\n", "\r\n").encode("utf-8-sig")) == declarations_in(path, text.encode())


@pytest.mark.parametrize("path", EVERY_FILE)
def test_a_broken_manifest_crashes_nothing(path):
    wrong_shapes = [
        b"[]",
        b"null",
        b'{"scripts": 1, "bin": [2], "tasks": {"a": 3}}',
        b"project = 1\n[tool]\npoetry = [2]",
    ]
    odd_encoding = b'<?xml version="1.0" encoding="none"?><a>&b;</a>'
    assert is_manifest(path)
    for data in (b"", b"\0\1\2", b"\xff\xfe\xfd", b"[" * 2000, b"a: *b", b"\xe9 = 1", odd_encoding, *wrong_shapes):
        assert not any(found.category == "script" for found in declarations_in(path, data) or ())


@pytest.mark.parametrize(
    ("line", "files"),
    [
        ("Forms use `formik`.", {"web/requirements.txt": "formik\n"}),
        ("Forms use `formik`.", {"form.py": "import formik\n"}),
        ("We removed `formik`.", {}),
        ("Too many requests slow it down.", {}),
    ],
)
def test_a_library_that_lives_on_or_is_not_claimed_is_left_alone(repo, line, files):
    repo.commit({NOTE: f"{line}\n", "requirements.txt": "formik\nrequests\n"}, days_ago=9)
    repo.commit({"requirements.txt": "other\n", **files})
    assert repo.check("dead-dependency").findings == []


CHANGES = {
    "dead-command": ("`make seed`", {"Makefile": "seed:\n"}, {"Makefile": "all:\n"}),
    "dead-dependency": ("Forms use `formik`.", {"requirements.txt": "formik\n"}, {"requirements.txt": "other\n"}),
    "changed-value": ("`MAX_ROWS = 8`", {"app.py": "MAX_ROWS = 8\n"}, {"app.py": "MAX_ROWS = 9\n"}),
    "outdated-status": ("There is no `ci/` yet.", {"app.py": "a = 1\n"}, {"ci/run.sh": "true\n"}),
    "code-changed": (
        "`one.py` feeds `two.py`.",
        dict.fromkeys(("one.py", "two.py"), "a = 1\n"),
        dict.fromkeys(("one.py", "two.py"), "b = 2\n" * 60),
    ),
}


@pytest.mark.parametrize("rule", CHANGES)
def test_a_change_to_code_alone_gets_its_finding_in_a_large_store(repo, rule):
    line, before, after = CHANGES[rule]
    base = repo.commit({**notes(110), NOTE: f"{line}\n", **before}, days_ago=9)
    repo.stage(after)
    expected = [(rule, "note" if rule == "code-changed" else "warning")]
    assert repo.check(rule, "--staged").verdicts == expected
    head = repo.commit(days_ago=1)
    assert repo.check(rule, "--base", base).verdicts == expected
    repo.commit({"README.md": "Shop\n"})
    assert repo.check(rule, "--base", head).findings == []


@pytest.mark.parametrize("rule", CHANGES)
def test_a_shallow_clone_skips_with_a_reason(repo, tmp_path, rule):
    line, before, after = CHANGES[rule]
    repo.commit({NOTE: f"{line}\n", **before}, days_ago=9)
    repo.commit(after)
    outcome = repo.clone(tmp_path / "shallow", "--depth=1").check(rule)
    assert outcome.findings == []
    assert "shallow" in outcome.skipped[rule]


@pytest.mark.parametrize("rule", [rule for rule in CHANGES if rule != "outdated-status"])
def test_a_partial_clone_skips_with_a_reason(repo, tmp_path, rule):
    line, before, after = CHANGES[rule]
    repo.commit({NOTE: f"{line}\n", **before}, days_ago=9)
    repo.commit(after)
    repo.git("config", "uploadpack.allowFilter", "true")
    outcome = repo.clone(tmp_path / "partial", "--filter=blob:none").check(rule)
    assert outcome.findings == []
    assert "lacks old versions" in outcome.skipped[rule]


@pytest.mark.parametrize("text", ["Any form tool will do (e.g. `formik`).\n", "Tools like `formik` are slow.\n"])
def test_a_library_that_is_only_an_example_is_a_note(repo, text):
    repo.commit({NOTE: text, "requirements.txt": "formik\n", "a.py": "a\n"}, days_ago=9)
    repo.commit({"requirements.txt": "other\n"})
    assert repo.check("dead-dependency").levels == ["note"]


@pytest.mark.parametrize(("label", "levels"), [("Thread Safety", []), ("Safety", ["warning"])])
def test_the_last_word_of_a_label_is_no_library(repo, label, levels):
    repo.commit({NOTE: f"- **{label}**: checked\n", "requirements.txt": "safety\n", "a.py": "a\n"}, days_ago=9)
    repo.commit({"requirements.txt": "other\n"})
    assert repo.check("dead-dependency").levels == levels


@pytest.mark.parametrize(("starter", "levels"), [("liquibase", []), ("web", ["warning"])])
def test_a_starter_keeps_its_library_in_use(repo, starter, levels):
    def pom(group, artifact):
        dependency = f"<dependency><groupId>{group}</groupId><artifactId>{artifact}</artifactId></dependency>"
        return {"pom.xml": f"<project><dependencies>{dependency}</dependencies></project>\n"}

    repo.commit(pom("org.liquibase", "liquibase-core"), days_ago=30)
    repo.commit({"CLAUDE.md": "- **Liquibase** runs the migrations\n"}, days_ago=20)
    repo.commit(pom("org.springframework.boot", f"spring-boot-starter-{starter}"))
    assert repo.check("dead-dependency").levels == levels


@pytest.mark.parametrize(("last_file", "rules"), [("import formik\n", []), ("a = 1\n", ["dead-dependency"])])
def test_the_last_of_many_files_keeps_a_library_whose_name_is_a_setting_too(repo, last_file, rules):
    remarks = {f"app/page_{n:02}.py": f"# formik\npage = {n}\n" for n in range(40)}
    text = "Set `formik = 3`.\n\nForms use `formik`.\n"
    repo.commit({NOTE: text, "requirements.txt": "formik\n", **remarks, "web/form.py": last_file}, days_ago=9)
    repo.commit({"requirements.txt": "other\n"})
    assert {rule for rule, _ in repo.check("changed-value or dead-dependency").verdicts} == set(rules)


def test_a_staged_change_that_touches_no_manifest_is_not_blamed_for_an_earlier_drop(repo):
    repo.commit({NOTE: "Forms use `formik`.\n", "requirements.txt": "formik\n", "a.py": "a\n"}, days_ago=9)
    repo.commit({"requirements.txt": "other\n"}, days_ago=5)
    repo.stage({NOTE: "Forms use `formik`.\nThey are short.\n"})
    assert [finding["existing"] for finding in repo.check("dead-dependency", "--staged").json["findings"]] == [True]


def package_of(*names):
    return {"package.json": json.dumps({"dependencies": dict.fromkeys(names, "1.0.0")})}


@pytest.mark.parametrize(
    ("spoken", "name"), [("Material-UI", "@material-ui/core"), ("Tailwind", "tailwindcss"), ("Vue.js", "vue")]
)
def test_a_dropped_library_is_found_by_the_name_that_people_call_it(repo, spoken, name):
    repo.commit({NOTE: f"Pages are built with {spoken} here.\n", **package_of(name)}, days_ago=9)
    repo.commit(package_of("other"))
    assert repo.check("dead-dependency").levels == ["warning"]


def test_material_ui_lives_on_as_mui(repo):
    text = "The core pages are built with Material-UI here.\n"
    repo.commit({NOTE: text, **package_of("@material-ui/core")}, days_ago=9)
    repo.commit(package_of("@mui/material"))
    assert repo.check("dead-dependency").findings == []
