PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

.PHONY: demo test test-long test-system lint docs install

demo: $(READY)
	$(BIN)/entronet run --config config/config.yaml

test: $(READY)
	$(BIN)/pytest -m "not long"

# Many simulations, many whole runs, and large public datasets.
test-long: $(READY)
	$(BIN)/pytest -m long

# Needs root, Slurm, MariaDB, Chromium, Firefox and pdftotext, which .ci/run installs.
test-system: $(READY)
	$(BIN)/pytest tests/system

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/snakefmt --check Snakefile rules

docs: $(READY)
	$(BIN)/python docs/settings.py > docs/settings.md

install: $(READY)

$(BIN)/uv:
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "entronet needs Python 3.11 or newer: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv

$(READY): pyproject.toml uv.lock | $(BIN)/uv
	$(BIN)/uv sync --quiet --frozen --inexact --python $(BIN)/python
	touch $@
