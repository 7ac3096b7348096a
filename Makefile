PYTHON ?= python3
BIN := .venv/bin

.PHONY: lab test

lab: .venv/installed
	$(BIN)/minelab lab

# The tests start many processes, which need bytecode even where Python is told not to write it.
test: .venv/installed
	$(BIN)/python -m compileall -q minelab
	$(BIN)/minelab compile
	$(BIN)/python -m pytest -n 2 --dist worksteal

.venv/installed: pyproject.toml
	@echo "Installing minelab and its libraries in .venv, which takes a minute or two."
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --editable ".[dev]"
	touch $@
