# Without always_run, a commit that only deletes files would skip the hook.
# Without verbose, the warnings of a run that passes would be hidden.
- id: memlint
  name: memlint
  description: Check what a commit does to agent memories.
  entry: memlint check --staged
  language: python
  always_run: true
  pass_filenames: false
  verbose: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"

- id: memlint-guard
  name: memlint (guard)
  description: Block only lost memories, secrets and conflict markers. For repositories that a script commits to.
  entry: memlint check --staged -k "wipe or overwrite or secret or conflict-marker"
  language: python
  always_run: true
  pass_filenames: false
  verbose: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"

- id: memlint-push
  name: memlint (push)
  description: Check what the first ref of a push does to agent memories, as far as the remote was fetched.
  entry: memlint check --base auto
  language: python
  always_run: true
  pass_filenames: false
  verbose: true
  stages: [pre-push]
  minimum_pre_commit_version: "3.2.0"
