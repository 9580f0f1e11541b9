# Each target makes the virtual environment that it needs.
PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
INSTALL = $(BIN)/python -m pip install --quiet --disable-pip-version-check

# The releases of the agents' clients that `make test-agents` runs.
CLAUDE_CODE = 2.1.358
CODEX = 0.177.3
GEMINI_CLI = 0.72.0
CLIENTS = $(VENV)/clients/.installed-$(CLAUDE_CODE)-$(CODEX)-$(GEMINI_CLI)

.PHONY: demo test test-agents lint bench docs

demo: $(VENV)/.installed
	@$(BIN)/memlint demo
	@echo "To have this memlint on PATH first, run: . $(abspath $(BIN))/activate"

# Where Python is told to write no bytecode, each memlint that a test starts would compile all of it again.
test: $(VENV)/.installed-test
	$(BIN)/python -m compileall -q memlint rules
	$(BIN)/python -m pytest -n auto -rs --ignore=tests/clients

test-agents: $(VENV)/.installed-test $(CLIENTS)
	$(BIN)/python -m compileall -q memlint rules
	$(BIN)/python -m pytest -rs tests/clients $(ARGS)

lint: $(VENV)/.installed-test $(VENV)/.installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	PATH="$(abspath $(BIN)):$$PATH" sh .ci/lint-workflows

bench: $(VENV)/.installed
	$(INSTALL) memory-lint==0.1.0 GitPython
	$(BIN)/python benchmarks/speed.py $(ARGS)

docs: $(VENV)/.installed
	$(BIN)/python docs/generate_rules.py > docs/rules.md

$(CLIENTS):
	npm install --prefix $(@D) --ignore-scripts --no-save --no-package-lock --no-audit --no-fund --loglevel=error \
		@anthropic-ai/claude-code@$(CLAUDE_CODE) @openai/codex@$(CODEX) @google/gemini-cli@$(GEMINI_CLI)
	@rm -f $(@D)/.installed-*
	@touch $@

$(VENV)/.installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(INSTALL) --editable .
	@touch $@

$(VENV)/.installed-%: $(VENV)/.installed
	$(INSTALL) --editable ".[$*]"
	@touch $@
