PYTHON ?= python3
BIN := .venv/bin

.PHONY: lab test

lab: .venv/installed
	$(BIN)/minelab lab

test: .venv/installed
	$(BIN)/minelab compile
	$(BIN)/python -m pytest -n 2 --dist worksteal

.venv/installed: pyproject.toml
	@echo "Installing minelab and its libraries in .venv, which takes a minute or two."
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --editable ".[dev]"
	touch $@
