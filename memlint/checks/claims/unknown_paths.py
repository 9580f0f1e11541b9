"""The claim that a path exists, where git never held it."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Sequence

from memlint.checks.claims.cited_paths import written_paths
from memlint.checks.claims.claim import Broken, ClaimKind, DeadCitation, Reading, Unbroken
from memlint.checks.claims.mentions import Mention
from memlint.checks.claims.places import Resolution, places_of
from memlint.checks.claims.sources import has_file_extension, stem
from memlint.engine.change import Change, may_name
from memlint.engine.fixtures import fixture
from memlint.engine.session import Session
from memlint.memory.memory import Memory
from memlint.patterns import regex

_PLACEHOLDER = regex(
    r"(?:^|[/_.-])(?i:foo|bar|baz|x{1,3}|n{3,}|yyyy|my|your|new|some|something|specific|example|sample|path|name|file\d?|[a-z])(?=[/_.-]|$)"
    r"|(?:\bmy|My|Your|New|Foo|Example|Xxx)[A-Z.]|[a-z]Name\b|\.\.|[\[$%]|[_-]$"
)
_GOES_ON = ("*", "{", "<", "[", "$", "…")
_NEARLY = 0.9


class UnknownPathClaims(ClaimKind[Resolution]):
    precedence = 80

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._places = places_of(session)

    def find(self, memory: Memory) -> Iterable[tuple[Mention, Resolution]]:
        for mention, found in written_paths(memory, self.session, self._places.is_astray):
            line = memory.lines[mention.line - 1]
            is_whole = not line.startswith(_GOES_ON, mention.end) or line.startswith("**", mention.end)
            if (
                is_whole
                and not (found.present or found.gone)
                and not _PLACEHOLDER.search(self._untracked_part(found.path))
            ):
                yield mention, found

    @staticmethod
    def affected_by(session: Session, change: Change) -> Iterable[str]:
        """A new folder or a twin shares a name with the path. So may a pattern that is no longer ignored."""
        if any(path.endswith(".gitignore") for path in change.edits):
            return session.store_of
        folders = {posixpath.basename(posixpath.dirname(path)) for path in (*change.added, *change.deleted)} - {""}
        is_citing = may_name(change.moved_names | folders)
        return [path for path in session.store_of if change.moved_names and is_citing(session.document(path).text)]

    def test(self, reading: Reading, mention: Mention, found: Resolution) -> Unbroken | Broken:
        path = found.path.rstrip("/")
        if hidden := self.code.beyond_sight(path):
            return Unbroken(hidden)
        if self.code.ignores(path) or self.code.ignores(f"{path}/"):
            return Unbroken("is ignored by git")
        if self.code.blind_spot:
            return Unbroken("is not in this clone", self.code.blind_spot)
        is_imported = path.endswith(".js") and "import" in reading.memory.lines[mention.line - 1].lower()
        if is_imported and any(self._places.has(path[:-2] + ending) for ending in ("ts", "tsx")):
            return Unbroken("is how TypeScript imports the file of that name")
        if twin := self._twin(found.path):
            doubt = "the memory also gives that name" if twin in reading.memory.text else None
            if reading.memory.lines[mention.line - 1].lstrip().startswith("//"):
                doubt = "it heads a piece of code, which may be an example"
            fate = f"was never in git, which has {twin}"
            return Broken(path, fate, None, doubt=doubt, now=twin, successors=[twin], held=False, has_twin=True)
        name = posixpath.basename(path)
        if not self._places.named(name) and (former := _a_folder_off(path, self._places.once_named(name))):
            return Broken(path, f"was never in git, and {former[0]} is gone", None, has_twin=True)
        if not (has_file_extension(path) or found.path.endswith("/")):
            return Unbroken("was never in git, and may be an import or a symbol")
        return Broken(path, "was never in git", None, doubt=self._doubt_of_identity(reading, mention, path))

    def _doubt_of_identity(self, reading: Reading, mention: Mention, path: str) -> str | None:
        if not has_file_extension(path) or "/" in self._untracked_part(path):
            return "it may be made at run time, or belong to another project"
        agent = self.session.plugins.agent_of(reading.memory.store)
        text = reading.memory.text  # `in` is many times quicker than the pattern, and a memory may cite thousands
        is_also_deeper = f"/{path}" in text and re.search(rf"\w/{re.escape(path)}", text)
        if agent.serves_every_project or is_also_deeper or reading.wording.sentence(mention)[0].endswith("'s "):
            return "it may belong to another project"
        return "it is in a code block, which may be an example" if reading.wording.is_in_code_block(mention) else None

    def _untracked_part(self, path: str) -> str:
        folder = posixpath.dirname(path.rstrip("/"))
        while folder and not self._places.has(f"{folder}/"):
            folder = posixpath.dirname(folder)
        return path[len(folder) + 1 :]

    def _twin(self, path: str) -> str | None:
        """The same but for its case, a folder more or less, its extension, or a letter or two."""
        if same := self._places.in_any_case(path):
            return same
        folder, name = posixpath.split(path)
        if not has_file_extension(name):
            return None
        namesakes = _a_folder_off(path, self._places.named(name))
        if len(namesakes) == 1 and (len(self._places.named(name)) == 1 or path.count("/") > 2):
            return namesakes[0]
        below = (other[len(folder) + 1 :] for other in self._places.files_under(f"{folder}/"))
        names = [other for other in below if "/" not in other]
        # Numbered files are alike by design, and `a.test.ts` is no slip for `a.ts`.
        alike = [other for other in names if abs(len(other) - len(name)) <= 2 and other[:2] == name[:2]]
        alike = [other for other in alike if stem(other) != stem(name) and _digits(other) == _digits(name)]
        from difflib import get_close_matches

        close = get_close_matches(name, alike, 2, _NEARLY)
        bare = posixpath.splitext(name)[0]
        close += [o for o in names if o.startswith(bare) and posixpath.splitext(o)[0] == bare and _is_kin(o, name)]
        return f"{folder}/{close[0]}" if len(close) == 1 else None


def _a_folder_off(path: str, namesakes: Sequence[str]) -> list[str]:
    parts = set(path.split("/"))
    return [other for other in namesakes if has_file_extension(other) and len(parts ^ set(other.split("/"))) == 1]


def _digits(name: str) -> list[str]:
    return re.findall(r"\d+", name)


def _is_kin(first: str, second: str) -> bool:
    endings = {posixpath.splitext(name)[1] for name in (first, second)}
    return endings in ({".ts", ".tsx"}, {".js", ".jsx"}, {".yml", ".yaml"}, {".js", ".mjs"}, {".js", ".cjs"})


@fixture(reach=UnknownPathClaims.reach, slow=True)
def unknown_paths(memory: Memory, _session: Session) -> Sequence[DeadCitation]:
    return UnknownPathClaims.dead(memory, _session)
