# Shared by the action's steps: where its own Python environment is.
set -euo pipefail

environment="$RUNNER_TEMP/memlint-action"

# -I keeps the checked repository's files off Python's path.
own_python() {
  local folder=bin
  [[ -d "$environment/bin" ]] || folder=Scripts
  "$environment/$folder/python" -I "$@"
}
