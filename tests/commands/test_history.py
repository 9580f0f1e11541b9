import json

from support import MEMLINT, STORE, gone, notes


def test_history_lists_counts_and_what_became_of_each_loss(repo):
    repo.commit(notes(10), days_ago=90)
    restored = repo.commit(gone(notes(8)), days_ago=80)
    repo.commit(notes(10), days_ago=70)
    refilled = repo.commit(gone(notes(9)), days_ago=60)
    repo.commit(notes(9, prefix="new"), days_ago=50)
    accepted = repo.commit(gone(notes(9, prefix="new")), days_ago=40)
    outcome = repo.run("history", "--format", "json").json
    assert [sample["count"] for sample in outcome["stores"][0]["samples"]] == [10, 2, 10, 1, 10, 1]
    losses = [(loss["commit"], loss["outcome"], loss["recovered"]) for loss in outcome["losses"]]
    assert losses == [(restored, "refilled", True), (refilled, "refilled", True), (accepted, "open", False)]
    repo.run("accept", "--reason", "Obsolete")
    assert repo.run("history", "--format", "json").json["losses"][2]["outcome"] == "accepted"


def test_a_long_replay_that_two_processes_share_lists_every_loss_in_order(repo):
    wipes = []
    for number in range(20):
        repo.commit(notes(4, prefix=f"round{number}"), days_ago=50 - number)
        wipes.append(repo.commit(gone(notes(4, prefix=f"round{number}")), days_ago=50 - number))
    losses = json.loads(repo.attempt(*MEMLINT, "history", "--format", "json").out)["losses"]
    assert [(loss["commit"], loss["level"]) for loss in losses] == [(commit, "error") for commit in wipes]


def test_the_text_shows_a_chart_and_a_recovery(repo):
    repo.commit(notes(10), days_ago=9)
    wipe = repo.commit(gone(notes(10)), days_ago=8, message="Sync")
    repo.commit(notes(10), days_ago=7)
    outcome = repo.run("history")
    assert outcome.code == 0
    assert f"{STORE} (claude)  █_█  now 10, peak 10" in outcome.out
    assert f"{wipe[:7]}  error  wipe  {STORE}  10 to 0 files  recovered" in outcome.out


def test_status_shows_the_alarm_and_the_last_sample(repo):
    repo.commit(notes(10), days_ago=2)
    wipe = repo.commit(gone(notes(8)), days_ago=1)
    outcome = repo.run("status", "--format", "json")
    sample = {"commit": wipe, "time": "2026-05-31T12:00:00Z", "count": 2}
    assert outcome.code == 0
    assert outcome.json["stores"] == [
        {"path": STORE, "layout": "claude", "count": 2, "last_sample": sample, "alarm": True}
    ]
    assert "LOSS" in repo.run("status").out


def test_status_sorts_limits_and_counts_the_stale(repo):
    for days, (path, text) in zip((200, 100, 5), reversed(notes(3).items()), strict=True):
        repo.commit({path: text}, days_ago=days)
    assert list(repo.status("--sort", "age", "--limit", "2")) == [f"{STORE}/note-002.md", f"{STORE}/note-001.md"]
    assert "stale: 2 of 3 memories" in repo.run("status").out


def test_a_password_in_a_long_subject_is_blanked_before_the_subject_is_cut(repo):
    repo.commit(notes(2), message="Note how we reach the orders in postgres://admin:bluetulips@db.shop.net/orders")
    assert "bluetulips" not in repo.run("history").out
