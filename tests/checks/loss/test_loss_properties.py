import random

import pytest

from support import STORE, Repo, indexed, prose

STORES = (STORE, ".serena/memories", ".claude/agent-memory/helper")

OPTIONS = {
    "wipe.level": ["off", "warning"],
    "wipe.threshold_percent": [30, 80, 100],
    "wipe.min_files": [1, 20],
    "wipe.warn_files": [1, 50],
    "wipe.window": [1],
    "overwrite.level": ["off", "warning"],
}


def any_options(chance):
    chosen = [f"{name}={chance.choice(values)}" for name, values in OPTIONS.items() if chance.random() < 0.25]
    return [word for option in chosen for word in ("-o", option)]


class Story:
    """A random history of memories."""

    def __init__(self, repo, seed):
        self.repo, self.chance, self.files, self.serial = repo, random.Random(seed), {}, 0

    def name(self):
        self.serial += 1
        stem = self.chance.choice(["note", "2026-05-01", "topic/deep"])
        return f"{self.chance.choice(STORES)}/{stem}-{self.serial}.md"

    def some(self):
        return self.chance.sample(sorted(self.files), self.chance.randint(0, len(self.files)))

    def apply(self, change):
        self.repo.write(change)
        self.files = {path: text for path, text in (self.files | change).items() if text is not None}

    def add(self):
        names = [self.name() for _ in range(self.chance.randint(1, 8))]
        self.apply({name: prose(name, self.chance.choice([1, 4, 30])) for name in names})

    def append(self):
        self.apply({path: self.files[path] + prose(self.chance.random()) for path in self.some()})

    def rename(self):
        for path in self.some():
            self.apply({path: None, self.name(): self.files[path]})

    def merge(self):
        paths = self.some()
        self.apply(dict.fromkeys(paths) | {self.name(): "\n".join(self.files[path] for path in paths)})

    def split(self):
        for path in self.some():
            lines = self.files[path].splitlines(keepends=True)
            self.apply({path: "".join(lines[:1]), self.name(): "".join(lines[1:])})

    def rewrap(self):
        self.apply({path: self.files[path].replace("\n", " ") for path in self.some()})

    def delete(self):
        self.apply(dict.fromkeys(self.some()))

    def overwrite(self):
        self.apply({path: self.chance.choice(["", "unchanged", prose(self.chance.random())]) for path in self.some()})

    def tell(self):
        self.add()
        for _ in range(self.chance.randint(1, 5)):
            self.repo.commit()
            self.chance.choice([self.add, self.add, self.append, self.rename, self.delete, self.overwrite])()
        self.repo.commit()


@pytest.mark.parametrize("seed", range(25))
def test_a_change_that_removes_no_text_never_fails_for_loss(repo, seed):
    story = Story(repo, seed)
    story.tell()
    for step in story.chance.choices(
        [story.add, story.append, story.rename, story.merge, story.split, story.rewrap], k=2
    ):
        step()
    repo.stage({})
    assert "error" not in repo.check("wipe or overwrite", "--staged", *any_options(story.chance)).levels


def harmed(text, chance):
    """Deleted, blanked, zeroed, cut short or replaced."""
    cut = text[: int(len(text) * chance.random())]
    return chance.choice([None, "", b"\0" * len(text), cut, prose(chance.random(), chance.choice([1, 8, 50]))])


@pytest.mark.parametrize("seed", range(30))
def test_destroying_more_is_never_milder(repo, seed):
    chance = random.Random(seed)
    stores = chance.sample(STORES, chance.randint(1, 2))
    names = [
        f"{chance.choice(stores)}/{chance.choice(['note', '2026-05-01'])}-{n}.md" for n in range(chance.randint(3, 12))
    ]
    files = {name: prose(name, chance.choice([2, 6, 9, 25])) for name in names}
    if chance.random() < 0.5:
        files |= indexed(
            {path: text for path, text in files.items() if path.startswith(STORE)} or {f"{STORE}/a.md": prose("a")}
        )
    repo.commit(files, days_ago=2)
    flags, worst = [*chance.choice([[], ["--base", "HEAD"]]), *any_options(chance)], []
    keyword = chance.choice(["wipe or overwrite", "wipe or overwrite", "wipe", "overwrite"])
    for path in chance.sample(sorted(files), len(files)):
        repo.write({path: harmed(files[path], chance)})
        worst.append(max(map(["note", "warning", "error"].index, repo.check(keyword, *flags).levels), default=-1))
    assert worst == sorted(worst)


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize("way_out", [["restore"], ["accept", "--reason", "Intended"]])
def test_restore_or_accept_always_clears_a_loss(tmp_path, seed, way_out):
    repo = Repo.create(tmp_path / "project")
    story = Story(repo, seed)
    story.tell()
    flags = story.chance.choice([[], ["--staged"], ["--base", "HEAD"]])
    for _ in range(20):
        story.chance.choice([story.delete, story.overwrite])()
        repo.stage({})
        if repo.check("wipe or overwrite", *flags).code == 1:
            break
        story.add()
        repo.commit()
    assert repo.check("wipe or overwrite", *flags).code == 1
    assert repo.run(*way_out, *flags).code == 0
    assert "error" not in repo.check("wipe or overwrite", *flags).levels
