# Each target makes the virtual environment that it needs.
PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
INSTALL = $(BIN)/python -m pip install --quiet --disable-pip-version-check

.PHONY: demo test lint bench docs

demo: $(VENV)/.installed
	@$(BIN)/memlint demo

test: $(VENV)/.installed-test
	$(BIN)/python -m pytest -n auto -rs

lint: $(VENV)/.installed-test $(VENV)/.installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	PATH="$(abspath $(BIN)):$$PATH" sh .ci/lint-workflows

bench: $(VENV)/.installed
	$(INSTALL) memory-lint==0.1.0
	$(BIN)/python benchmarks/speed.py $(ARGS)

docs: $(VENV)/.installed
	$(BIN)/python docs/generate_rules.py > docs/rules.md

$(VENV)/.installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(INSTALL) --editable .
	@touch $@

$(VENV)/.installed-%: $(VENV)/.installed
	$(INSTALL) --editable ".[$*]"
	@touch $@
