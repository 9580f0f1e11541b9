# Installs memlint from the action's own checkout, leaving the job's Python alone.
source "$GITHUB_ACTION_PATH/action/environment.sh"

for python in python3 python python3.13 python3.12 python3.11 "${RUNNER_TOOL_CACHE:-/nowhere}"/Python/3.*/*/bin/python3; do
  if "$python" -I -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
    "$python" -I -m venv "$environment"
    own_python -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
    exit
  fi
done
echo "::error title=memlint::Python 3.11 or later was not found; add actions/setup-python before this step"
exit 2
