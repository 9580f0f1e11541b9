from collections.abc import Iterator, Sequence

from memlint import DeadCitation, Finding, rule
from memlint_rules._drift import finding_for


@rule("dead-dependency", level="warning", review_weight=5, tell_agent=True, affected_by=())
def dead_dependency(dead_dependencies: Sequence[DeadCitation]) -> Iterator[Finding]:
    """The memory names a library that git shows has left every manifest.

    An agent that trusts it imports what is not installed, or brings back what the team dropped. The rule reads the
    manifests of npm, Python, Cargo, Go, Gradle, Maven, Bundler and .NET. A library that code or a build script
    still names is left alone, since it may be installed some other way.

    Example: a memory says "Forms use `formik`", and a later commit takes it out of `package.json`.

    Remedy: edit the line, or keep it with `<!-- memlint: ignore dead-dependency -->`.
    """
    for citation in dead_dependencies:
        yield finding_for(citation, "dead-dependency")
