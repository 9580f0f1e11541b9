import math

import pytest

from agent_logs import DEPLOY, STYLE, TWO_MEMORIES, clawmem_vault, plain_log
from support import STORE, ago, note

USING_THE_LOG = {"memlint.toml": 'usage = ["log"]'}


@pytest.mark.parametrize(
    ("uses", "first_logged", "day", "half_life", "salience"),
    [
        ((), 0, 30, 30, 0.500),
        ((), 0, 69, 30, 0.203),
        ((), 0, 70, 30, 0.198),
        ((1,) * 5, 0, 91, 31.4, 0.137),
        ((15, 30, 45, 60), 0, 150, 105.1, 0.552),
        ((), 171, 200, 30, 0.500),
    ],
)
def test_a_project_memory_fades_over_covered_days(repo, uses, first_logged, day, half_life, salience):
    log = plain_log(*((DEPLOY, day - used) for used in uses), covering=(day - first_logged, 0))
    repo.commit({DEPLOY: TWO_MEMORIES[DEPLOY], "log": log, **USING_THE_LOG}, days_ago=day)
    row = repo.status()[DEPLOY]
    assert (row["half_life_days"], row["salience"]) == (
        pytest.approx(half_life, abs=0.05),
        pytest.approx(salience, abs=6e-4),
    )
    assert repo.check("low-salience").paths == [DEPLOY] * (salience < 0.2)


def test_without_a_log_salience_is_unknown_and_the_skip_says_how_to_get_one(repo):
    repo.commit(TWO_MEMORIES, days_ago=200)
    assert repo.status()[DEPLOY]["salience"] is None
    assert "memlint usage import" in repo.check("low-salience").skipped["low-salience"]


@pytest.mark.parametrize(
    "spared",
    [
        {DEPLOY: note(type="user")},
        {DEPLOY: note(pinned="true")},
        {DEPLOY: note(status="superseded")},
        {DEPLOY: note(snoozed_until=ago(-3))},
        {DEPLOY: note(last_verified=ago(3))},
        {f"{STORE}/2025-01-01.md": note()},
        {f"{STORE}/MEMORY.md": "- [style](style.md)\n"},
    ],
)
def test_some_memories_are_never_reported_as_faded(repo, spared):
    repo.commit({STYLE: note("style"), **spared, "log": plain_log(covering=(300, 0)), **USING_THE_LOG}, days_ago=300)
    assert repo.check("low-salience").paths == [STYLE]


def test_being_ignored_keeps_a_memory_from_going_stale_but_not_from_fading(repo):
    log = plain_log((DEPLOY, 1, "ignored"), (STYLE, 1, "surfaced"), covering=(200,))
    repo.commit({**TWO_MEMORIES, "log": log, **USING_THE_LOG}, days_ago=200)
    assert (repo.check("stale").paths, repo.check("low-salience").paths) == ([], [DEPLOY])


@pytest.mark.parametrize(
    ("days", "diversity", "spacing", "suggest"),
    [
        ((0,), 0.2, 0.2, None),
        ((0, 1, 1), 0.4, 0.3012, None),
        ((0, 5), 0.4, 0.5583, None),
        ((0, 3, 7), 0.6, 0.8254, "pin"),
        ((0, 1, 2, 3, 7), 1, 1, "pin"),
    ],
)
def test_status_shows_how_recalls_are_spread(repo, days, diversity, spacing, suggest):
    repo.commit({**TWO_MEMORIES, "log": plain_log(*((DEPLOY, day) for day in days)), **USING_THE_LOG}, days_ago=9)
    row = repo.status()[DEPLOY]
    assert (row["recall_count"], row["recall_days"], row["negative_count"]) == (len(days), len(set(days)), None)
    assert (row["diversity"], row["spacing"], row["suggest"]) == (diversity, spacing, suggest)


@pytest.mark.parametrize(("ignored", "cited", "is_noisy"), [(4, 0, False), (5, 0, True), (4, 1, False), (5, 1, True)])
def test_a_memory_shown_five_times_and_ignored_over_80_percent_is_noisy(repo, ignored, cited, is_noisy):
    showings = [(DEPLOY, day, event) for day, event in enumerate(["ignored"] * ignored + ["cited"] * cited)]
    repo.commit({**TWO_MEMORIES, "log": plain_log(*showings), **USING_THE_LOG}, days_ago=9)
    assert repo.check("noisy-recall").verdicts == [("noisy-recall", "note")] * is_noisy
    assert repo.status()[DEPLOY]["suggest"] == ("snooze" if is_noisy else "pin")
    repo.commit({DEPLOY: note(snoozed_until=ago(-3))})
    assert repo.check("noisy-recall").paths == []


def test_noisy_recall_is_skipped_when_no_log_judges_showings(repo):
    repo.commit({**TWO_MEMORIES, "log": plain_log(*[(DEPLOY, 1, "surfaced")] * 9), **USING_THE_LOG})
    assert "got used" in repo.check("noisy-recall").skipped["noisy-recall"]


@pytest.fixture
def clawmem_score(repo, tmp_path):
    def score(text, showings):
        repo.commit({DEPLOY: text, STYLE: note("style"), "memlint.toml": 'salience_model = "clawmem"'}, days_ago=60)
        vault = clawmem_vault(tmp_path / "vault", [*showings, ("notes/style.md", 7, 1)])
        return repo.status("--usage", vault)[DEPLOY]["salience"]

    return score


@pytest.mark.parametrize(
    ("kind", "recency", "baseline"), [("handoff", 0.25, 0.6), ("unheard-of", 0.5, 0.5), ("preference", 1, 0.8)]
)
def test_clawmem_decays_by_type(clawmem_score, kind, recency, baseline):
    expected = (recency + baseline * recency) / 2 * (0.7 + 0.6 * 0.3)
    assert clawmem_score(note(content_type=kind), []) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(
    ("kind", "half_life", "baseline", "attention"), [("note", 60, 0.5, 0.95**2), ("research", 90, 0.7, 1)]
)
def test_clawmem_slows_decay_with_use_and_loses_attention(clawmem_score, kind, half_life, baseline, attention):
    recency = 0.5 ** (60 / (half_life * (1 + 0.3 * math.log(1 + (1 - 14 / 90)))))
    confidence = baseline * 0.5 ** (60 / half_life) * 1.1 * attention
    score = clawmem_score(note(content_type=kind), [("notes/deploy.md", 14, 1)])
    assert score == pytest.approx((recency + confidence) / 2 * 0.88, abs=1e-4)


def test_clawmem_rewards_quality(clawmem_score):
    text = note(lines=10, tags="[ops]", domain="ci") + "## Why\n- We chose it, and that fixed the build.\n"
    assert clawmem_score(text, []) == pytest.approx(0.375 * (0.7 + 0.6 * 1), abs=1e-4)


def test_clawmem_boosts_a_memory_that_is_shown_with_another(clawmem_score):
    assert clawmem_score(note(), [("notes/deploy.md", 7, 0)]) == pytest.approx(0.375 * 0.88 * 1.1, abs=1e-4)
