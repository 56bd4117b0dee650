PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: run test lint format

# make run ARGS="path/to/workspace" opens it.
run: $(INSTALLED)
	@$(BIN)/python packaging/qt_libraries.py xcb
	$(BIN)/marshal open $(ARGS)

test: lint
	@$(BIN)/python packaging/qt_libraries.py offscreen
	$(BIN)/pytest -n 2

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: $(INSTALLED)
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

# Unconstrained, pip may take a CUDA build of torch, of several GB.
$(INSTALLED): pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit("Marshal needs Python 3.11 or later: make PYTHON=python3.11" if sys.version_info < (3, 11) else 0)'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]' 'torch==2.13.0'
	touch $@
