PYTHON ?= python3
BIN := .venv/bin

.PHONY: lab test

lab: .venv/installed
	$(BIN)/minelab lab

test: .venv/installed
	$(BIN)/python -m pytest -n 2

.venv/installed: pyproject.toml
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@
