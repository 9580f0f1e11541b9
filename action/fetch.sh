# Deepens a shallow checkout, and fetches the commits that the base is worked out from.
source "$GITHUB_ACTION_PATH/action/environment.sh"

# The path may be a store that the change deleted.
folder="${CHECK_PATH:-.}"
while [[ ! -d "$folder" ]]; do folder=$(dirname -- "$folder"); done
cd -P -- "$folder"
# From the top of the checkout: git would take a committed folder with HEAD, objects and config for a repository.
while [[ ! -e .git && "$PWD" != "$(dirname -- "$PWD")" ]]; do cd ..; done

fetch() {
  export GIT_TERMINAL_PROMPT=0
  git fetch --quiet --no-tags --no-recurse-submodules "$@" 2>/dev/null && return
  [[ -n "${FETCH_TOKEN:-}" && -n "${GITHUB_SERVER_URL:-}" ]] || return 1
  # The checkout may have kept no credentials. The token goes to this GitHub server alone, and to no file.
  GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0="http.$GITHUB_SERVER_URL/.extraheader" \
    GIT_CONFIG_VALUE_0="Authorization: basic $(printf 'x-access-token:%s' "$FETCH_TOKEN" | base64 | tr -d '\n')" \
    git fetch --quiet --no-tags --no-recurse-submodules "$@"
}

from_event() {
  [[ -f "${GITHUB_EVENT_PATH:-}" ]] || return 0
  own_python -c '
import functools, json, sys
event = json.load(open(sys.argv[1], encoding="utf-8"))
print(functools.reduce(lambda table, key: (table or {}).get(key), sys.argv[2:], event) or "")
' "$GITHUB_EVENT_PATH" "$@"
}

has() { git rev-parse --quiet --verify --end-of-options "$1^{commit}" >/dev/null; }

if [[ "$(git rev-parse --is-shallow-repository)" == true ]]; then
  if ! fetch --unshallow origin "$(git rev-parse HEAD)" && ! fetch --unshallow origin; then
    echo "::error title=memlint::this checkout is shallow and could not be deepened; give actions/checkout fetch-depth: 0"
    exit 2
  fi
fi

# What cannot be fetched here is left for memlint to name, if it turns out to be needed.
for branch in "$(from_event pull_request base ref)" "$(from_event repository default_branch)"; do
  [[ -z "$branch" ]] || has "origin/$branch" || fetch origin "+refs/heads/$branch:refs/remotes/origin/$branch" || true
done
for commit in "$(from_event before)" "$(from_event merge_group base_sha)"; do
  [[ ! "$commit" =~ [1-9a-f] ]] || has "$commit" || fetch -- origin "$commit" || true
done
if [[ -n "$CHECK_BASE" && "$CHECK_BASE" != auto ]] && ! has "$CHECK_BASE"; then
  branch="${CHECK_BASE#origin/}"
  fetch origin "+refs/heads/$branch:refs/remotes/origin/$branch" || fetch -- origin "$CHECK_BASE" || true
fi
