from collections.abc import Iterator, Mapping, Sequence

from memlint import Finding, Fix, rule


@rule("secret", level="error", affected_by=())
def secret(secrets: Sequence[tuple[int, str, str]]) -> Iterator[Finding]:
    """The memory holds a token of a known format, a private key, or a password in a URL.

    Agents write down what they see, credentials too. memlint never prints the secret, under this rule or any
    other. It knows only fixed formats (GitHub, GitLab, AWS, Anthropic, OpenAI, OpenRouter, Google, Slack,
    Stripe, npm, PyPI, Hugging Face, SendGrid, Telegram and a few more), and passes over placeholders. A
    password in a URL is a warning, as its shape does not prove it real; a plain word on a local host is nothing.
    For other passwords and the rest of the repository, run a full scanner such as gitleaks or TruffleHog.

    Example: a GitHub token pasted into a note on how to release.

    Remedy: remove it, as `memlint check --fix --unsafe-fixes` does. If it was ever committed, revoke it too, since
    git keeps it.
    """
    return _findings(secrets)


@rule("secret", level="error", affected_by=())
def secret_elsewhere(uncounted_secrets: Mapping[str, Sequence[tuple[int, str, str]]]) -> Iterator[Finding]:
    for path, secrets in uncounted_secrets.items():
        yield from _findings(secrets, path)


def _findings(secrets: Sequence[tuple[int, str, str]], path: str | None = None) -> Iterator[Finding]:
    for line, kind, digest in secrets:
        yield Finding(
            f"holds {'an' if kind[0] in 'AEIOUn' else 'a'} {kind}",
            path=path,
            line=line,
            key=digest,
            # A file that is no memory, such as an imported `.env`, may be where the secret belongs.
            unsafe_fix=None if path else Fix(line, "", "", blanks_secrets=True),
            data={"kind": kind},
            at_most="warning" if kind == "password in a URL" else "error",
            remedy="remove it; if it was ever committed, revoke it too",
        )
