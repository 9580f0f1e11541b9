"""The GitHub workflow."""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path

from memlint.commands.init.gate import Gate
from memlint.commands.init.source import Source
from memlint.files import inside, write_atomically

FILE = ".github/workflows/memlint.yml"
_START = """\
name: memlint

# No `paths:` filter: a change to code alone can make a memory false.
on:
  pull_request:
  push:
  merge_group:
  schedule:
    - cron: "17 6 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  memlint:
    name: memlint
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@08c6903cd8c0fde910a37f88322edcfb5dd907a8 # v5.0.0
        with:
          fetch-depth: 0
          persist-credentials: false
"""
_CLONE = """\
      - name: Get memlint
        env:
          SOURCE: {address}
          REVISION: {revision}
        run: |
          git clone --quiet -- "${{SOURCE:?set the repository variable MEMLINT_SOURCE}}" .memlint-action
          git -C .memlint-action checkout --quiet "${{REVISION:-HEAD}}" --
      - uses: ./.memlint-action # zizmor: ignore[self-repository] it is the clone made above
"""
_WEEKLY_EXPIRY = """\
          # A date passing fails no pull request, so the weekly run is where an expired memory does.
          args: ${{ github.event_name == 'schedule' && '-o expired.level=error' || '' }}"""


def add_workflow(root: Path, source: Source | None, gate: Gate) -> Iterator[str]:
    """Yields a line about each thing done."""
    workflows = sorted((root / FILE).parent.glob("*.y*ml"))
    if (root / FILE).exists() or any(b"memlint" in file.read_bytes() for file in workflows if file.is_file()):
        return
    write_atomically(inside(root, FILE), _text(source, gate).encode())
    yield f"wrote {FILE}, for pull requests, pushes and a weekly run"
    if source is None or source.is_local:
        yield (
            "  to do: this memlint has no address that GitHub can reach. Set the repository variable MEMLINT_SOURCE "
            "to its git URL (and MEMLINT_REVISION to a commit), or the workflow will fail"
        )


def _text(source: Source | None, gate: Gate) -> str:
    if source is None or source.is_local:
        step = _CLONE.format(address="${{ vars.MEMLINT_SOURCE }}", revision="${{ vars.MEMLINT_REVISION }}")
    elif source.on_github:
        step = f"      - uses: {source.on_github}@{source.revision}\n"
    else:
        step = _CLONE.format(address=json.dumps(source.address), revision=json.dumps(source.revision))
    arguments = f"{'          args:' if gate.is_unattended else _WEEKLY_EXPIRY}{gate.flags}\n"
    return f"{_START}{step}        with:\n{arguments}"
