from house_rules import no_todo, too_long


def test_a_todo_is_found(memlint_repo):
    memlint_repo.commit({".claude/memory/deploy.md": "Deploy from main.\nTODO: ask why.\n"}, days_ago=3)
    assert [finding.line for finding in memlint_repo.check(no_todo)] == [2]


def test_only_a_change_that_makes_a_memory_too_long_is_told(memlint_repo):
    memlint_repo.commit({".claude/memory/a.md": "One two three four.\n"})
    memlint_repo.stage({".claude/memory/b.md": "Five six seven eight.\n"})
    findings = memlint_repo.check(too_long, staged=True, max_words=3)
    assert [finding.path for finding in findings] == [".claude/memory/b.md"]
