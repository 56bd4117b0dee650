PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
COMPILED := .venv/compiled
KERNELS := $(addprefix core/marshal_core/,$(shell grep -ow '[a-z_/]*\.py' core/marshal_core/kernels.py))
# The bundle has an environment of its own, so that nothing that only developers install gets into it.
BUNDLER := build/environment/bin/python
PIP := -m pip install --quiet --disable-pip-version-check
# Pinned so that pip prefers the CPU build wherever it is offered one: see docs/guide/installing.md.
TORCH := 'torch==2.13.0'

.PHONY: run test test-windows lint format wheel bundle deb installer

# make run ARGS="path/to/workspace" opens it.
run: $(COMPILED)
	@$(BIN)/python packaging/qt_libraries.py xcb
	@$(BIN)/marshal encoder download || echo "Marshal opens without the encoder, and links exact wording only."
	$(BIN)/marshal open $(ARGS)

test: lint $(COMPILED)
	@$(BIN)/python packaging/qt_libraries.py offscreen
	$(BIN)/marshal encoder download
	$(BIN)/pytest -n 2

# make test-windows ARGS="tests/workspace" runs only those.
test-windows: $(INSTALLED)
	$(BIN)/marshal encoder download
	$(BIN)/python packaging/wine.py -m pytest -n 2 $(ARGS)

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: $(INSTALLED)
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

wheel: $(INSTALLED)
	$(BIN)/python -m hatchling build --target wheel

bundle:
	test -x $(BUNDLER) || $(PYTHON) -m venv build/environment
	$(BUNDLER) $(PIP) '.[bundle]' $(TORCH)
	@$(BUNDLER) packaging/qt_libraries.py xcb wayland
	$(dir $(BUNDLER))marshal encoder download
	$(BUNDLER) packaging/bundle.py

deb: bundle
	$(BUNDLER) packaging/deb.py

# Wine cannot remove the symbolic links of a bundle for Linux.
installer: $(INSTALLED)
	rm -rf dist/marshal
	$(BIN)/marshal encoder download
	$(BIN)/python packaging/wine.py packaging/bundle.py
	$(BIN)/python packaging/installer.py

$(INSTALLED): pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit("Marshal needs Python 3.11 or later: make PYTHON=python3.11" if sys.version_info < (3, 11) else 0)'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/python $(PIP) --editable '.[dev]' $(TORCH)
	touch $@

$(COMPILED): $(INSTALLED) $(KERNELS)
	$(BIN)/python packaging/compile_kernels.py $(BIN)/marshal
	touch $@
