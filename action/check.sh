# Runs the check, and hands its reports to the runner whether it passed or not.
source "$GITHUB_ACTION_PATH/action/environment.sh"

reports=$(mktemp -d "$RUNNER_TEMP/memlint-reports.XXXXXX")
arguments=(--format github --report "markdown:$reports/summary.md" --report "json:$reports/report.json")
[[ -z "$CHECK_BASE" ]] || arguments+=(--base "$CHECK_BASE")
[[ -z "$CHECK_SARIF" ]] || arguments+=(--report "sarif:$CHECK_SARIF")
case "$CHECK_STRICT" in
  true | True | TRUE) arguments+=(--strict) ;;
  false | False | FALSE | "") ;;
  *) echo "::error title=memlint::the strict input must be true or false" && exit 2 ;;
esac
own_python -c '
import shlex, sys
try:
    print(*shlex.split(sys.argv[1]), "", sep="\0", end="")
except ValueError as error:
    print(f"::error title=memlint::the args input cannot be read: {error}", file=sys.stderr)
    sys.exit(2)
' "$CHECK_ARGS" >"$reports/arguments"
while IFS= read -r -d '' word; do arguments+=("$word"); done <"$reports/arguments"

status=0
own_python -m memlint check "${arguments[@]}" -- "${CHECK_PATH:-.}" || status=$?

if [[ -f "$reports/report.json" ]]; then
  cat "$reports/summary.md" >>"$GITHUB_STEP_SUMMARY"
  own_python -c '
import json, sys
summary = json.load(open(sys.argv[1]))["summary"]
print(*(f"{name}={summary[name]}" for name in ("errors", "warnings")), sep="\n")
' "$reports/report.json" >>"$GITHUB_OUTPUT"
fi
exit "$status"
