name: memlint
description: Check the Markdown memories of AI agents, and fail when a change loses them.
branding:
  icon: shield
  color: green

inputs:
  path:
    description: The repository, store or memory to check.
    default: "."
  base:
    description: The revision to measure the change from. `auto` takes it from the event; empty checks everything.
    default: auto
  strict:
    description: Whether warnings fail too.
    default: "false"
  args:
    description: More arguments for `memlint check`. Quotes group words; nothing is expanded.
    default: ""
  sarif-file:
    description: Where to write a SARIF report, if anywhere.
    default: ""

outputs:
  errors:
    description: The number of new errors.
    value: ${{ steps.check.outputs.errors }}
  warnings:
    description: The number of new warnings.
    value: ${{ steps.check.outputs.warnings }}

runs:
  using: composite
  steps:
    - name: Install memlint
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/install.sh"

    - name: Fetch the history and the base
      shell: bash
      env:
        CHECK_PATH: ${{ inputs.path }}
        CHECK_BASE: ${{ inputs.base }}
        FETCH_TOKEN: ${{ github.token }}
      run: bash "$GITHUB_ACTION_PATH/action/fetch.sh"

    - name: Check the memories
      id: check
      shell: bash
      env:
        CHECK_PATH: ${{ inputs.path }}
        CHECK_BASE: ${{ inputs.base }}
        CHECK_STRICT: ${{ inputs.strict }}
        CHECK_ARGS: ${{ inputs.args }}
        CHECK_SARIF: ${{ inputs.sarif-file }}
      run: bash "$GITHUB_ACTION_PATH/action/check.sh"
