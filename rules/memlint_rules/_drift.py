"""How the claim rules report a dead citation."""

from memlint import DeadCitation, Finding
from memlint_rules._wording import APPLY_THE_FIX, APPLY_THE_LIKELY_FIX, commit_as_cause, naming_successors


def finding_for(citation: DeadCitation, rule: str) -> Finding:
    cited, target = citation.cited, citation.target
    is_plain = target.rstrip("/") in (cited.rstrip("/"), cited.removesuffix("()"))
    subject = cited if is_plain or cited.startswith(f"{target}-") else f"{cited} ({target})"
    doubt = f", but {citation.doubt}" if citation.doubt else ""
    extras = {
        "renamed_to": citation.renamed_to,
        "now": citation.now,
        "subject": citation.subject,
        "successors": list(citation.successors),
    }
    way_out = APPLY_THE_FIX if citation.fix else APPLY_THE_LIKELY_FIX if citation.unsafe_fix else "edit the line"
    untold = [name for name in citation.successors if name not in citation.fate]
    has_commit = citation.commit or citation.is_uncommitted
    return Finding(
        f"{subject} {citation.fate}{doubt}{naming_successors(untold)}",
        line=citation.line,
        column=citation.column,
        end_column=citation.end_column,
        key=target,
        data={"cited": cited, "commit": citation.commit, **{key: value for key, value in extras.items() if value}},
        fix=citation.fix,
        unsafe_fix=citation.unsafe_fix,
        cause=commit_as_cause(citation.commit or "") if has_commit else f"the missing {target}",
        minor=citation.doubt is not None,
        remedy=f"{way_out}; if it is right, add `<!-- memlint: ignore {rule} -->`",
    )
