# Every target sets up .venv by itself.
PYTHON ?= python3
TORCH ?= torch==2.13.0
EXTRAS ?= dev,report
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
INSTALLED := .venv/installed

.PHONY: demo test lint install

demo: $(INSTALLED)
	$(BIN)/python examples/demo.py

test: $(INSTALLED)
	OMP_WAIT_POLICY=passive $(BIN)/python -m pytest -q --numprocesses auto --maxprocesses 4 --dist loadfile

lint: $(INSTALLED)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

install: $(INSTALLED)

$(INSTALLED): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --no-deps "$(TORCH)" 2> .venv/torch.log || echo "$(TORCH) did not install (.venv/torch.log). Taking the newest torch."
	$(BIN)/pip install --quiet --editable ".[$(EXTRAS)]"
	touch $@
